#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/table.h"

namespace slotwise::store {

enum class ColumnType : uint8_t {
  boolean,  // BOOLEAN
  integer,  // BIGINT and the narrower integers, and HUGEINT sums that fit
  real,     // DOUBLE, FLOAT, DECIMAL
  time,     // TIMESTAMP and TIMESTAMPTZ, as microseconds
  text,     // VARCHAR, JSON, BLOB
  list,     // of any of these
  other,    // cast it in SQL
};

// The layout of duckdb_string_t: short text is inline, long text has a prefix and a pointer.
struct TextCell {
  static constexpr size_t kPrefixBytes = 4;
  uint32_t length;
  char bytes[12];
};

// One column of the current chunk of a Result. Its memory lasts until the next chunk.
class Column {
 public:
  ColumnType type() const { return type_; }
  bool is_null(size_t row) const {
    return validity_ != nullptr && (validity_[row / 64] >> (row % 64) & 1) == 0;
  }
  // For a boolean, integer or time that is not null.
  int64_t integer(size_t row) const { return static_cast<const int64_t*>(data_)[row]; }
  double real(size_t row) const {
    return type_ == ColumnType::real ? static_cast<const double*>(data_)[row]
                                     : static_cast<double>(integer(row));
  }
  // Null gives empty text.
  std::string_view text(size_t row) const {
    if (is_null(row)) return {};
    const TextCell& cell = static_cast<const TextCell*>(data_)[row];
    const char* start = cell.bytes;
    if (cell.length > sizeof cell.bytes) {
      std::memcpy(static_cast<void*>(&start), cell.bytes + TextCell::kPrefixBytes, sizeof start);
      __builtin_prefetch(start + kPrefetchedBytes);
    }
    __builtin_prefetch(cell.bytes + kPrefetchedBytes);
    return {start, cell.length};
  }

  // The rows of elements() that make up one list.
  struct Slice {
    uint64_t offset;
    uint64_t length;
  };
  Slice list(size_t row) const { return static_cast<const Slice*>(data_)[row]; }
  const Column& elements() const { return elements_.front(); }
  // A list of integers or times, none of them null.
  std::span<const int64_t> integers(size_t row) const {
    return {static_cast<const int64_t*>(elements().data_) + list(row).offset, list(row).length};
  }

  Value value(size_t row) const;
  void load(void* duckdb_vector, size_t rows);

 private:
  // Rows are read across more columns than the processor can follow by itself.
  static constexpr size_t kPrefetchedBytes = 192;

  template <typename From, typename To>
  void widen(size_t rows, std::vector<To>& widened);
  void narrow_huge_integers(size_t rows);

  ColumnType type_ = ColumnType::other;
  const void* data_ = nullptr;
  const uint64_t* validity_ = nullptr;
  std::vector<int64_t> integers_;
  std::vector<double> reals_;
  std::vector<Column> elements_;
};

// The rows of a query, read a row at a time with next() or a chunk at a time with next_chunk().
// Enough to bridge a pause of either thread, and mostly still in the cache when they are used.
constexpr size_t kUsualRowsAhead = 16'384;

class Result {
 public:
  explicit Result(void* duckdb_result_to_move);
  Result(Result&&) noexcept;
  Result& operator=(Result&&) noexcept;
  ~Result();

  const std::vector<std::string>& names() const { return names_; }

  // Fetching a stream's chunk is work too. From now on another thread does it, a little ahead.
  void read_ahead(size_t most_rows = kUsualRowsAhead);
  size_t next_chunk();  // its rows; 0 at the end
  const Column& column(size_t index) const { return columns_[index]; }

  bool next() {
    if (++row_ < chunk_rows_) return true;
    row_ = 0;
    return next_chunk() > 0;
  }
  bool is_null(size_t index) const { return columns_[index].is_null(row_); }
  // Null gives 0 or empty text.
  int64_t integer(size_t index) const { return is_null(index) ? 0 : columns_[index].integer(row_); }
  double real(size_t index) const { return is_null(index) ? 0 : columns_[index].real(row_); }
  std::string_view text(size_t index) const { return columns_[index].text(row_); }
  std::optional<int64_t> optional_integer(size_t index) const {
    return is_null(index) ? std::nullopt : std::optional(integer(index));
  }
  std::span<const int64_t> integers(size_t index) const { return columns_[index].integers(row_); }
  Value value(size_t index) const { return columns_[index].value(row_); }

  Row row(size_t first_column = 0) const;
  Table table();  // the remaining rows

 private:
  struct Handles;

  std::unique_ptr<Handles> handles_;
  std::vector<std::string> names_;
  std::vector<Column> columns_;
  size_t chunk_rows_ = 0;
  size_t row_ = 0;
  bool finished_ = false;
};

}  // namespace slotwise::store
