#pragma once

#include <cstdint>

#include "ingest/input_file.h"

namespace slotwise::ingest {

constexpr std::string_view kByteOrderMark = "\ufeff";

// A CSV file as DuckDB's strict reader wants it: unpacked, with its header first, one kind of line
// end and no line that holds only spaces or separators.
struct TidyCsv {
  OpenFile file;
  int64_t lines = 0;
  size_t longest_row_bytes = 0;
  bool has_lines_in_cells = false;
  bool ends_within_line = false;
};

// A file that is tidy already is not copied.
TidyCsv tidy_csv(const InputFile& file, std::string_view before_header, char separator);

std::string csv_row_too_long();
std::string csv_quote_never_closed();

}  // namespace slotwise::ingest
