#include "store/shared_columns.h"

#include <fmt/format.h>

#include "base/text.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

// The nth part lies between two control characters of code n. A missing one has no marks, so that a
// single function gives NULL: DuckDB would run a CASE for every row.
constexpr char kFirstMark = 1;

std::string part_sql(std::string_view column, int mark) {
  return fmt::format("string_split({}, chr({}))[2]", column, mark);
}

}  // namespace

const StoredFields& stored_job_fields() {
  static const StoredFields fields = [] {
    StoredFields all{.in_keywords = {{"location", FieldType::keyword, 0, &Job::location}}};
    for (const Field& field : view(ViewId::jobs).fields) {
      (field.type == FieldType::keyword ? all.in_keywords
       : field.type == FieldType::json  ? all.in_plan
                                        : all.in_own_column)
          .push_back(field);
    }
    return all;
  }();
  return fields;
}

std::string_view shared_cell(const Job& job, std::span<const Field> fields) {
  size_t text_bytes = 0;
  for (const Field& field : fields) text_bytes += (job.*field.job_text).size();
  if (text_bytes == 0) return {};
  thread_local std::string room;
  if (room.size() < text_bytes + 2 * fields.size()) room.resize(text_bytes + 2 * fields.size());
  char* next = room.data();
  char mark = kFirstMark;
  for (const Field& field : fields) {
    if (const std::string_view part = job.*field.job_text; !part.empty()) {
      *next++ = mark;
      next += part.copy(next, part.size());
      *next++ = mark;
    }
    ++mark;
  }
  return {room.data(), next};
}

std::string split_columns_sql() {
  std::vector<std::string> columns;
  const auto split = [&](std::string_view column, std::span<const Field> fields) {
    for (int mark = kFirstMark; const Field& field : fields) {
      columns.push_back(part_sql(column, mark++) + " AS " + field.column());
    }
  };
  split("keywords", stored_job_fields().in_keywords);
  split("plan", stored_job_fields().in_plan);
  return join(columns, ", ");
}

std::string completed_plan_sql(const Job& job) {
  std::vector<std::string> parts;
  for (int mark = kFirstMark; const Field& field : stored_job_fields().in_plan) {
    const std::string_view given = job.*field.job_text;
    parts.push_back(fmt::format("chr({0}) || {1} || chr({0})", mark,
                                given.empty() ? part_sql("plan", mark) : quoted(given)));
    ++mark;
  }
  return fmt::format("nullif(concat({}), '')", join(parts, ", "));
}

}  // namespace slotwise::store
