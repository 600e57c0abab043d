#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ingest/block.h"
#include "ingest/input_file.h"
#include "store/database.h"

namespace slotwise::ingest {

// A file that DuckDB parses.
struct FileQuery {
  struct Column {
    std::string name;  // as the file spells it
    std::string sql;
    std::string type;  // DuckDB's, if the file gives one
  };

  std::string file_name;
  OpenFile file;
  std::string from;
  std::vector<Column> columns;
  Dialect dialect;
  std::optional<double> expected_rows;
  size_t rows_ahead = store::kUsualRowsAhead;
  bool can_be_packed = false;  // every cell is text, and no row is too long for packed_rows.h
  // Says what is wrong with the file, given DuckDB's message.
  std::function<std::string(std::string_view)> explain;
};

using SelectedColumns = std::map<ColumnId, const FileQuery::Column*>;

std::unique_ptr<RowSource> open_query(const store::Database& database, FileQuery query);

}  // namespace slotwise::ingest
