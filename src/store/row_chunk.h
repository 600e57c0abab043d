#pragma once

#include <cstring>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/database.h"

namespace slotwise::store {

// DuckDB moves a longer cell of an uncompressed column out of line. Among shorter ones, each such
// cell can take a block of 256 KiB to itself.
constexpr size_t kLongestInlineCell = 4095;

// A table's columns, which may be BIGINT, TIMESTAMP (as microseconds), BOOLEAN, VARCHAR or BLOB.
class TableLayout {
 public:
  TableLayout(Connection& connection, const std::string& table);

  const std::string& name() const { return name_; }
  size_t size() const { return types_.size(); }
  void* handle(size_t column) const { return types_[column].get(); }

 private:
  std::string name_;
  std::vector<std::shared_ptr<void>> types_;
};

// Rows in DuckDB's own layout. They are written in place, because DuckDB's calls would copy each
// text twice and check again that it is UTF-8.
class RowChunk {
 public:
  explicit RowChunk(std::shared_ptr<const TableLayout> table);

  void set(size_t column, bool flag) { valid_cell<bool>(column) = flag; }
  void set(size_t column, int64_t number) {
    if (columns_[column].is_boolean) return set(column, number != 0);
    valid_cell<int64_t>(column) = number;
  }
  void set(size_t column, std::string_view text) {
    TextCell& cell = valid_cell<TextCell>(column);
    cell = {static_cast<uint32_t>(text.size())};
    text.size() <= sizeof cell.bytes ? set_short(cell, text) : set_long(cell, text);
  }
  void set_null(size_t column) {
    if (columns_[column].validity == nullptr) [[unlikely]]
      start_nulls(column);
  }
  void end_row() { ++rows_; }

  const TableLayout& table() const { return *table_; }
  std::shared_ptr<const TableLayout> shared_table() const { return table_; }
  size_t rows() const { return rows_; }
  size_t bytes() const {
    return rows_ * columns_.size() * sizeof(TextCell) + long_text_bytes_;
  }  // at most
  bool is_full() const { return rows_ == capacity_ || long_text_bytes_ >= kMostLongTextBytes; }
  void clear();
  void* handle() const { return chunk_.get(); }

 private:
  static constexpr size_t kMostLongTextBytes = size_t{4} << 20;

  struct Target {
    void* cells;
    uint64_t* validity;
    bool is_boolean;
  };

  template <typename Cell>
  Cell& valid_cell(size_t column) {
    const Target& target = columns_[column];
    if (target.validity != nullptr) target.validity[rows_ / 64] |= uint64_t{1} << rows_ % 64;
    return static_cast<Cell*>(target.cells)[rows_];
  }
  static void set_short(TextCell& cell, std::string_view text) {
    std::memcpy(cell.bytes, text.data(), text.size());
  }
  void set_long(TextCell& cell, std::string_view text) {
    void* const copy = std::memcpy(long_texts_.allocate(text.size(), 1), text.data(), text.size());
    std::memcpy(cell.bytes, text.data(), TextCell::kPrefixBytes);
    std::memcpy(cell.bytes + TextCell::kPrefixBytes, static_cast<const void*>(&copy), sizeof copy);
    long_text_bytes_ += text.size();
  }
  // From here on its cells are null until they are set: a column with any nulls has mostly nulls.
  void start_nulls(size_t column);

  std::shared_ptr<const TableLayout> table_;
  std::shared_ptr<void> chunk_;
  std::vector<Target> columns_;
  std::pmr::monotonic_buffer_resource long_texts_{size_t{1} << 16};
  size_t long_text_bytes_ = 0;
  size_t capacity_;
  size_t rows_ = 0;
};

using RowChunks = std::vector<std::unique_ptr<RowChunk>>;

// Once for each Database, before insert_chunks().
void register_chunk_source(Connection& connection);
// One or more, all of the same table.
void insert_chunks(Connection& connection, std::span<const std::unique_ptr<RowChunk>> chunks);

}  // namespace slotwise::store
