#pragma once

#include <cstdint>

#include "ingest/input_file.h"

namespace slotwise::ingest {

// A CSV file as DuckDB's strict reader wants it: unpacked, with its header first, one kind of line
// end and no line that holds only spaces or separators.
struct TidyCsv {
  OpenFile file;
  int64_t lines = 0;
  size_t longest_record_bytes = 0;
  bool ends_within_line = false;
};

// The header starts `offset` bytes into the file. A file that is tidy already is not copied.
TidyCsv tidy_csv(const InputFile& file, size_t offset);

std::string csv_row_too_long();

}  // namespace slotwise::ingest
