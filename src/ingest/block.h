#pragma once

#include <vector>

#include "ingest/cell.h"
#include "ingest/columns.h"
#include "ingest/packed_rows.h"
#include "store/result.h"

namespace slotwise::ingest {

// One column of a Block: DuckDB's own memory, a column of packed rows, or cells made from JSON.
struct BlockColumn {
  const store::Column* chunk = nullptr;
  const PackedRows* packed = nullptr;
  size_t place_in_packed = 0;
  std::vector<Cell> cells;  // those past its end are null

  // Nothing unless DuckDB gave the column as text.
  std::optional<std::string_view> written(size_t row) const {
    if (packed != nullptr) return packed->text(row, place_in_packed);
    if (chunk == nullptr || chunk->type() != store::ColumnType::text) return std::nullopt;
    return chunk->text(row);
  }

  // Empty unless the cell is text.
  std::string_view text_at(size_t row) const {
    if (const auto text = written(row)) return *text;
    return row < cells.size() ? cells[row].text : std::string_view();
  }

  Cell at(size_t row) const {
    using enum store::ColumnType;
    if (packed != nullptr) return Cell::of(packed->text(row, place_in_packed));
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
