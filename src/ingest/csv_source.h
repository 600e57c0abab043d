#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/block.h"
#include "ingest/input_file.h"
#include "store/database.h"

namespace slotwise::ingest {

struct CsvHeader {
  size_t offset = 0;  // of its line, below any title
  char separator = ',';
  std::vector<std::string> names;
  double bytes_per_line = 1;  // of the lines below it
};

// The first line that names columns of a view, and the separator between them.
std::optional<CsvHeader> find_csv_header(std::string_view head);

// `file` starts with the header.
std::unique_ptr<RowSource> open_csv(const store::Database& database, const std::string& name,
                                    OpenFile file, const CsvHeader& header);

}  // namespace slotwise::ingest
