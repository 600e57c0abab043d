#include "store/job_keywords.h"

#include <fmt/format.h>

#include "base/text.h"

namespace slotwise::store {
namespace {

// The nth keyword lies between two control characters of code n, which no keyword holds. A missing
// one has no marks, so that a single function gives NULL: DuckDB would run a CASE for every row.
constexpr char kFirstMark = 1;

}  // namespace

const StoredFields& stored_job_fields() {
  static const StoredFields fields = [] {
    StoredFields all;
    for (const Field& field : view(ViewId::jobs).fields) {
      (field.type == FieldType::keyword ? all.keywords : all.in_own_column).push_back(field);
    }
    return all;
  }();
  return fields;
}

std::string_view join_keywords(const Job& job) {
  thread_local std::string room;
  const std::vector<Field>& fields = stored_job_fields().keywords;
  size_t most_bytes = 0;
  for (const Field& field : fields) most_bytes += (job.*field.job_text).size() + 2;
  if (room.size() < most_bytes) room.resize(most_bytes);
  char* next = room.data();
  char mark = kFirstMark;
  for (const Field& field : fields) {
    if (const std::string_view keyword = job.*field.job_text; !keyword.empty()) {
      *next++ = mark;
      next += keyword.copy(next, keyword.size());
      *next++ = mark;
    }
    ++mark;
  }
  return {room.data(), next};
}

std::string split_keywords_sql() {
  std::vector<std::string> columns;
  for (const Field& field : stored_job_fields().keywords) {
    columns.push_back(fmt::format("string_split(keywords, chr({}))[2] AS {}",
                                  kFirstMark + columns.size(), field.column()));
  }
  return join(columns, ", ");
}

}  // namespace slotwise::store
