#pragma once

#include <vector>

#include "ingest/cell.h"
#include "ingest/columns.h"
#include "store/result.h"

namespace slotwise::ingest {

// One column of a Block: DuckDB's own memory, or cells made from JSON.
struct BlockColumn {
  const store::Column* chunk = nullptr;
  std::vector<Cell> cells;  // those past its end are null

  // Empty unless the cell is text.
  std::string_view text_at(size_t row) const {
    if (chunk == nullptr) return row < cells.size() ? cells[row].text : std::string_view();
    return chunk->type() == store::ColumnType::text ? chunk->text(row) : std::string_view();
  }

  Cell at(size_t row) const {
    using enum store::ColumnType;
    if (chunk == nullptr) return row < cells.size() ? cells[row] : Cell();
    if (chunk->is_null(row)) return {};
    switch (chunk->type()) {
      case text:
        return Cell::of(chunk->text(row));
      case integer:
        return Cell::of(Cell::Kind::integer, chunk->integer(row));
      case time:
        return Cell::of(Cell::Kind::time, chunk->integer(row));
      case boolean:
        return Cell::of(Cell::Kind::boolean, chunk->integer(row));
      case real:
        return Cell::of(chunk->real(row));
      default:
        return {};
    }
  }
};

// Consecutive rows of a file.
struct Block {
  size_t rows = 0;
  ColumnSet present;  // the columns that the file has shown so far
  std::vector<BlockColumn> columns = std::vector<BlockColumn>(known_columns().size());

  // Of a timeline whose rows were gathered, as timeline_runs.h tells.
  const store::Column* packed_seconds = nullptr;
  const store::Column* rows_before = nullptr;

  // The row's place in the file, from 1.
  int64_t number_of(size_t row, int64_t number_before) const {
    return (rows_before != nullptr ? rows_before->integer(row) : number_before) + 1;
  }

  // For the row that is being made, which `++rows` ends.
  Cell& add_cell(ColumnId id) {
    present[id] = true;
    std::vector<Cell>& cells = columns[id].cells;
    if (cells.size() != rows) cells.resize(rows);
    return cells.emplace_back();
  }
};

// What a file's format says about its cells.
struct Dialect {
  char separator = 0;  // of CSV, where any cell is text and null has many spellings
  bool ends_within_line = false;
  bool is_api_resources = false;
  bool omits_nulls = false;
  bool is_gathered = false;      // a row may stand for many: see Block
  bool may_have_fillers = true;  // empty rows, or the header once more
};

class RowSource {
 public:
  virtual ~RowSource() = default;

  // Null at the end. A block lasts until the next call. A file that has columns and no rows gives
  // one empty block.
  virtual const Block* next() = 0;
  virtual Dialect dialect() const = 0;
  virtual std::optional<double> fraction_read() const = 0;
};

}  // namespace slotwise::ingest
