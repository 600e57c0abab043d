#include "ingest/csv_lines.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "ingest/formats.h"
#include "ingest/input_limits.h"

namespace slotwise::ingest {
namespace {

// The records of a file, each of which may span lines within quotes.
class CsvRecords {
 public:
  CsvRecords(const InputFile& file, size_t offset, char separator)
      : name_(file.name), bytes_(file), at_(offset), separator_(separator) {
    bytes_.read(buffer_, offset + kMebibyte);
  }

  bool is_packed() const { return bytes_.is_packed(); }
  bool has_lines_in_cells() const { return has_lines_in_cells_; }  // so far

  // With its line end, if it has one. Empty at the end.
  std::string_view next() {
    size_t size = 0;
    do {
      const std::string_view rest = std::string_view(buffer_).substr(at_);
      for (size_t end = rest.find('\n', size); end != rest.npos; end = rest.find('\n', size)) {
        follow_quotes(rest.substr(size, end - size));
        size = end + 1;
        if (!is_quoted_) return take(size);
        has_lines_in_cells_ = true;
      }
      if (rest.size() > kLongestCsvRow) throw Error("{}: {}", place(), csv_row_too_long());
      buffer_.erase(0, std::exchange(at_, 0));
    } while (bytes_.read(buffer_, kMebibyte));
    follow_quotes(std::string_view(buffer_).substr(size));
    // DuckDB would drop such a row without a word.
    if (is_quoted_) throw Error("{}: {}", place(), csv_quote_never_closed());
    return take(buffer_.size());
  }

 private:
  // As DuckDB does. A quote opens only at a cell's start, where one space may come before it.
  void follow_quotes(std::string_view line) {
    for (size_t at = line.find('"'); at != line.npos; at = line.find('"', at + 1)) {
      if (is_quoted_) {
        is_quoted_ = line.substr(at + 1).starts_with('"');
        at += is_quoted_ ? 1 : 0;
      } else {
        std::string_view before = line.substr(0, at);
        if (before.ends_with(' ')) before.remove_suffix(1);
        is_quoted_ = before.empty() || before.back() == separator_ || before.back() == '\r';
      }
    }
  }

  std::string_view take(size_t size) {
    ++taken_;
    return std::string_view(buffer_).substr(std::exchange(at_, at_ + size), size);
  }
  std::string place() const {
    return taken_ == 0 ? name_ : fmt::format("{}, row {}", name_, taken_);
  }

  std::string name_;
  ByteStream bytes_;
  std::string buffer_;
  size_t at_;
  char separator_;
  bool is_quoted_ = false;
  bool has_lines_in_cells_ = false;
  int64_t taken_ = 0;
};

bool is_filler(std::string_view record) {
  return record.find_first_not_of(" \t\r\n,;|\"") == std::string_view::npos ||
         record.starts_with("\rWaiting on ") || record.starts_with("Waiting on bqjob");
}

void measure(std::string_view record, const CsvRecords& records, TidyCsv& csv) {
  csv.longest_row_bytes = std::max(csv.longest_row_bytes, record.size());
  csv.has_lines_in_cells = records.has_lines_in_cells();
}

bool measure_if_tidy(CsvRecords records, TidyCsv& csv) {
  if (records.is_packed()) return false;
  std::string_view record = records.next();
  const bool has_returns = record.ends_with("\r\n");
  for (; !record.empty(); record = records.next(), ++csv.lines) {
    csv.ends_within_line = !record.ends_with('\n') && !record.ends_with('\r');
    measure(record, records, csv);
    if (is_filler(record)) return false;
    if (!csv.ends_within_line && record.ends_with("\r\n") != has_returns) return false;
  }
  return true;
}

TidyCsv tidy_copy(CsvRecords records) {
  TidyCsv csv{temporary_file()};
  std::string tidied;
  for (std::string_view record = records.next(); !record.empty(); record = records.next()) {
    csv.ends_within_line = !record.ends_with('\n') && !record.ends_with('\r') && !is_filler(record);
    if (is_filler(record)) continue;
    measure(record, records, csv);
    ++csv.lines;
    if (record.ends_with("\r\n")) {
      tidied.append(record.substr(0, record.size() - 2)).push_back('\n');
    } else {
      tidied += record;
    }
    if (tidied.size() > kMebibyte) append_to(csv.file.get(), std::exchange(tidied, {}));
  }
  append_to(csv.file.get(), tidied);
  return csv;
}

}  // namespace

std::string csv_row_too_long() {
  return fmt::format("a row is longer than the limit of {}, or a quote is never closed",
                     readable_bytes(kLongestCsvRow));
}

std::string csv_quote_never_closed() {
  return fmt::format("a quote is never closed. If the download was cut off, repeat it. {}",
                     kExportAdvice);
}

TidyCsv tidy_csv(const InputFile& file, std::string_view before_header, char separator) {
  const size_t offset = before_header.size();
  TidyCsv csv{open_file(file)};
  const bool starts_with_header = before_header.empty() || before_header == kByteOrderMark;
  if (starts_with_header && measure_if_tidy({file, offset, separator}, csv)) return csv;
  return tidy_copy({file, offset, separator});
}

}  // namespace slotwise::ingest
