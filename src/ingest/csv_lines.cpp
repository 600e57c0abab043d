#include "ingest/csv_lines.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "ingest/input_limits.h"

namespace slotwise::ingest {
namespace {

bool has_odd_quotes(std::string_view text) {
  uint8_t count = 0;  // narrow, so that the compiler counts many letters at once
  for (const char letter : text) count += letter == '"' ? 1 : 0;
  return count % 2 == 1;
}

// The records of a file, each of which may span lines within quotes.
class CsvRecords {
 public:
  CsvRecords(const InputFile& file, size_t offset) : name_(file.name), bytes_(file), at_(offset) {
    bytes_.read(buffer_, offset + kMebibyte);
  }

  bool is_packed() const { return bytes_.is_packed(); }

  // With its line end, if it has one. Empty at the end.
  std::string_view next() {
    size_t size = 0;
    bool quoted = false;
    do {
      const std::string_view rest = std::string_view(buffer_).substr(at_);
      for (size_t end = rest.find('\n', size); end != rest.npos; end = rest.find('\n', size)) {
        const std::string_view line = rest.substr(size, end - size);
        quoted ^= has_odd_quotes(line);
        size = end + 1;
        // A lone quote within a cell opens nothing, so quotes are trusted only so far.
        if (!quoted || size > kMebibyte) return take(size);
      }
      if (rest.size() - size > kLongestCsvRow) throw Error("{}: {}", name_, csv_row_too_long());
      buffer_.erase(0, std::exchange(at_, 0));
    } while (bytes_.read(buffer_, kMebibyte));
    return take(buffer_.size());
  }

 private:
  std::string_view take(size_t size) {
    return std::string_view(buffer_).substr(std::exchange(at_, at_ + size), size);
  }

  std::string name_;
  ByteStream bytes_;
  std::string buffer_;
  size_t at_;
};

bool is_filler(std::string_view record) {
  const bool is_empty = record.find_first_not_of(" \t\r\n,;|\"") == std::string_view::npos;
  return (is_empty && !has_odd_quotes(record)) || record.starts_with("\rWaiting on ") ||
         record.starts_with("Waiting on bqjob");
}

bool measure_if_tidy(CsvRecords records, TidyCsv& csv) {
  if (records.is_packed()) return false;
  std::string_view record = records.next();
  const bool has_returns = record.ends_with("\r\n");
  for (; !record.empty(); record = records.next(), ++csv.lines) {
    csv.ends_within_line = !record.ends_with('\n') && !record.ends_with('\r');
    csv.longest_record_bytes = std::max(csv.longest_record_bytes, record.size());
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
    csv.longest_record_bytes = std::max(csv.longest_record_bytes, record.size());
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
  return fmt::format("a row is longer than the limit of {}", readable_bytes(kLongestCsvRow));
}

TidyCsv tidy_csv(const InputFile& file, std::string_view before_header) {
  const size_t offset = before_header.size();
  TidyCsv csv{open_file(file)};
  const bool starts_with_header = before_header.empty() || before_header == kByteOrderMark;
  if (starts_with_header && measure_if_tidy({file, offset}, csv)) return csv;
  return tidy_copy({file, offset});
}

}  // namespace slotwise::ingest
