#include "ingest/csv_source.h"

#include <algorithm>

#include "base/text.h"
#include "ingest/formats.h"
#include "ingest/input_limits.h"
#include "ingest/query_source.h"
#include "store/sql.h"

namespace slotwise::ingest {
namespace {

std::vector<std::string> header_names(std::string_view line, char separator) {
  std::vector<std::string> names(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      names.emplace_back();
    } else {
      names.back() += letter;
    }
  }
  return names;
}

bool names_a_view(const std::vector<std::string>& names) {
  ColumnSet columns;
  for (const std::string& name : names) {
    if (const auto id = find_column(name)) columns.set(*id);
  }
  return columns.count() >= 2 && recognise_view(columns) != nullptr;
}

// The text that follows `label` in DuckDB's message, to the end of its line.
std::string_view after(std::string_view message, std::string_view label) {
  const size_t start = message.find(label);
  if (start == std::string_view::npos) return {};
  message.remove_prefix(start + label.size());
  return trim(message.substr(0, message.find('\n')));
}

std::string explain_csv_failure(const std::string& name, std::string_view failure) {
  const auto line = parse_number<int64_t>(after(failure, "CSV Error on Line: "));
  const std::string place = line ? fmt::format("{}, row {}", name, *line - 1) : name;
  if (after(failure, "Original Line: ").starts_with(kNestedCsvComplaint)) {
    return fmt::format("{} {}", name, kNestedCsvProblem);
  }
  if (failure.contains("Invalid unicode")) {
    return place + ": the text is not UTF-8. Save the file as CSV UTF-8, or convert it with iconv";
  }
  if (failure.contains("aximum line size")) {
    return fmt::format("{}: {}", place, csv_row_too_long());
  }
  if (failure.contains("unterminated quote")) {
    return fmt::format("{}: {}", place, csv_quote_never_closed());
  }
  if (const auto counts = split(after(failure, "Expected Number of Columns: "), ' ');
      counts.size() == 3) {
    return fmt::format(
        "{}: the header has {} cells, but this row has {}: '{:.80}'. If the download was cut off, "
        "repeat it. {}",
        place, counts[0], counts[2], after(failure, "Original Line: "), kExportAdvice);
  }
  return fmt::format("{} cannot be read as CSV: {}", place, failure.substr(0, failure.find('\n')));
}

}  // namespace

std::optional<CsvHeader> find_csv_header(std::string_view head) {
  constexpr int kMostLinesAbove = 100;
  size_t offset = 0;
  for (int above = 0; above < kMostLinesAbove && offset < head.size(); ++above) {
    const std::string_view rest = head.substr(offset);
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    for (const char separator : {',', ';', '\t', '|'}) {
      std::vector<std::string> names = header_names(line, separator);
      if (names_a_view(names)) return CsvHeader{offset, separator, std::move(names)};
    }
    offset += line.size() + 1;
  }
  return std::nullopt;
}

std::unique_ptr<RowSource> open_csv(const store::Database& database, const std::string& name,
                                    TidyCsv csv, const CsvHeader& header) {
  const std::string path = descriptor_path(csv.file.get());
  FileQuery query{name, std::move(csv.file)};
  std::vector<std::string> declared;
  for (const std::string& column : header.names) {
    query.columns.push_back({column, fmt::format("c{}", declared.size())});
    declared.push_back(query.columns.back().sql + ": 'VARCHAR'");
  }
  // DuckDB's buffers must hold a row, but small ones are reused and stay in the cache.
  const size_t longest_row = std::clamp(2 * csv.longest_row_bytes, 3 * kMebibyte, kLongestCsvRow);
  // In parallel, DuckDB guesses where rows start, and a line of a quoted query can mislead it.
  // Otherwise it keeps what it has read until its memory is full, which is slower.
  query.from = fmt::format(
      "read_csv({}, columns = {{{}}}, delim = {}, header = true, auto_detect = false, "
      "quote = '\"', escape = '\"', compression = 'none', parallel = {}, max_line_size = {}, "
      "buffer_size = {})",
      store::quoted(path), join(declared, ", "), store::quoted({&header.separator, 1}),
      !csv.has_lines_in_cells, longest_row, longest_row + kMebibyte);
  query.dialect = {.separator = header.separator, .ends_within_line = csv.ends_within_line};
  query.expected_rows = csv.lines;
  query.rows_ahead = std::max(query.rows_ahead, 12 * kMebibyte / (csv.longest_row_bytes + 1));
  query.can_be_packed = csv.longest_row_bytes <= kLongestPackedRow;
  query.explain = [name](std::string_view failure) { return explain_csv_failure(name, failure); };
  return open_query(database, std::move(query));
}

}  // namespace slotwise::ingest
