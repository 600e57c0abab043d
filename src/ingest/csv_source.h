#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/block.h"
#include "ingest/csv_lines.h"
#include "store/database.h"

namespace slotwise::ingest {

constexpr std::string_view kNestedCsvComplaint = "Error printing table";
constexpr std::string_view kNestedCsvProblem =
    "holds bq's refusal to print nested columns as CSV. Use `bq query --format=json`";

struct CsvHeader {
  size_t offset = 0;  // of its line, below any title
  char separator = ',';
  std::vector<std::string> names;
};

// The first line that names columns of a view, and the separator between them.
std::optional<CsvHeader> find_csv_header(std::string_view head);

std::unique_ptr<RowSource> open_csv(const store::Database& database, const std::string& name,
                                    TidyCsv csv, const CsvHeader& header);

}  // namespace slotwise::ingest
