#include "ingest/formats.h"

#include <algorithm>
#include <array>
#include <future>

#include "base/text.h"
#include "ingest/csv_source.h"
#include "ingest/input_limits.h"
#include "ingest/json_source.h"
#include "ingest/packed_rows.h"
#include "ingest/parquet_source.h"
#include "ingest/timeline_runs.h"

namespace slotwise::ingest {
namespace {

using namespace std::string_view_literals;

struct Refusal {
  std::string_view start;
  std::string_view problem;
};

constexpr std::array kRefusals{
    Refusal{"Obj\x01", "is Avro. Extract it again with `bq extract --destination_format=PARQUET`"},
    Refusal{"PK\x03\x04",
            "is an xlsx workbook or a zip archive. Save the sheet as CSV UTF-8, or unzip it"},
    Refusal{"\xd0\xcf\x11\xe0", "is an xls workbook. Save the sheet as CSV UTF-8"},
    Refusal{"\x28\xb5\x2f\xfd", "is packed with zstd. Unpack it with `zstd -d`"},
    Refusal{"+--", "is bq's grid. Run the query again with `bq query --format=json`"},
    Refusal{kNestedCsvComplaint, kNestedCsvProblem},
    Refusal{"BigQuery error in", "holds an error from bq instead of rows"},
    Refusal{"Error in query string", "holds an error from bq instead of rows"},
    Refusal{"<", "is a web page or XML, perhaps a sign-in page saved instead of the download"},
};

void refuse_foreign_format(const InputFile& file, std::string_view head) {
  for (const auto& [start, problem] : kRefusals) {
    if (head.starts_with(start)) throw Error("{} {}. {}", file.name, problem, kExportAdvice);
  }
  if (head.substr(0, head.find('\n')).contains('\0')) {
    throw Error(
        "{} is not UTF-8 text. If PowerShell or Excel saved it as UTF-16, save it as UTF-8 or run "
        "`iconv -f UTF-16 -t UTF-8`. {}",
        file.name, kExportAdvice);
  }
}

std::string_view after_chatter(std::string_view head) {
  while (!head.empty()) {
    const std::string_view line = head.substr(0, head.find_first_of("\r\n"));
    if (!trim(line).empty() && !is_bq_chatter(trim(line))) break;
    head.remove_prefix(std::min(head.size(), line.size() + 1));
  }
  return head;
}

// Before a script's result, bq repeats its statement and ends with "; -- at [line:column]".
std::string_view after_echoed_statement(std::string_view head) {
  const size_t mark = head.find("; -- at [");
  if (mark == std::string_view::npos || find_csv_header(head.substr(0, head.find('\n'))))
    return head;
  return after_chatter(head.substr(std::min(head.size(), head.find('\n', mark))));
}

OpenFile unpacked(const InputFile& file) {
  OpenFile copy = temporary_file();
  ByteStream(file).copy_rest(copy.get());
  return copy;
}

// A title above a CSV header may start with a bracket too.
bool looks_like_json(std::string_view head) {
  const size_t inner = head.find_first_not_of("[ \t\r\n"sv);
  if (inner == std::string_view::npos) return true;
  return head[inner] == '{' || (head[inner] == ']' && trim(head).starts_with('['));
}

}  // namespace

bool is_bq_chatter(std::string_view line) {
  constexpr std::array kStarts{"Waiting on "sv,        "BI Engine reservation"sv,
                               "No reservation"sv,     "No capacity commitments"sv,
                               "WARNING: "sv,          "Next token"sv,
                               "Welcome to BigQuery"sv};
  return std::ranges::any_of(kStarts, [&](auto start) { return line.starts_with(start); });
}

const store::Database& SourceOpener::database(int threads) {
  if (!databases_.contains(threads)) {
    const store::Database::Settings settings{{"memory_limit", "768MB"},
                                             {"threads", std::to_string(threads)},
                                             {"temp_directory", ""},
                                             {"enable_external_file_cache", "false"}};
    const store::Database& made = databases_.try_emplace(threads, "", settings).first->second;
    register_timeline_runs(made);
    register_packed_rows(made);
  }
  return databases_.at(threads);
}

std::unique_ptr<RowSource> SourceOpener::open(const InputFile& file) {
  ByteStream bytes(file);
  std::string start;
  bytes.read(start, kMebibyte);
  if (start.starts_with("PAR1")) {
    return open_parquet(database(2), file.name,
                        bytes.is_packed() ? unpacked(file) : open_file(file));
  }
  std::string_view head = start;
  if (head.starts_with(kByteOrderMark)) head.remove_prefix(kByteOrderMark.size());
  head = after_chatter(head);
  if (!looks_like_json(head)) head = after_echoed_statement(head);
  if (head.empty()) return nullptr;
  refuse_foreign_format(file, head);
  if (looks_like_json(head)) {
    const auto lines_before = std::count(start.c_str(), head.data(), '\n');
    return open_json(file.name, std::move(bytes), std::string(head), lines_before);
  }

  const auto header = find_csv_header(head);
  if (!header) {
    throw Error(
        "{} has no header row that names columns of an INFORMATION_SCHEMA view; it starts with "
        "'{:.60}'. EXPORT DATA writes a header only with `header = true`. {}",
        file.name, head.substr(0, head.find_first_of("\r\n")), kExportAdvice);
  }
  const size_t offset = start.size() - head.size() + header->offset;
  auto csv = std::async(std::launch::async, [&] {
    return tidy_csv(file, std::string_view(start).substr(0, offset), header->separator);
  });
  // One thread parses as fast as the rows are converted, and would only spin waiting for a second.
  const store::Database& parser = database(1);
  return open_csv(parser, file.name, csv.get(), *header);
}

}  // namespace slotwise::ingest
