#pragma once

#include <cstring>
#include <string_view>

#include "store/database.h"

namespace slotwise::ingest {

// packed_rows(text, …) gives the first row of each chunk all the chunk's cells as one BLOB. DuckDB
// copies a result a cell at a time, and each copy can stall on memory that another core has read.
void register_packed_rows(const store::Database& database);

// In bytes. Packing copies each byte three times, so it does not pay for longer rows.
constexpr size_t kLongestPackedRow = 16384;

// That BLOB: the number of rows, where each cell starts and the last ends, and then their bytes.
class PackedRows {
 public:
  using Offset = uint32_t;

  PackedRows() = default;
  PackedRows(std::string_view packed, size_t columns) : packed_(packed), columns_(columns) {}

  size_t rows() const { return word(0); }
  // Null gives empty text.
  std::string_view text(size_t row, size_t column) const {
    const size_t cell = 1 + row * columns_ + column;
    return {packed_.data() + word(cell), word(cell + 1) - word(cell)};
  }

 private:
  Offset word(size_t index) const {
    Offset found = 0;
    std::memcpy(&found, packed_.data() + index * sizeof found, sizeof found);
    return found;
  }

  std::string_view packed_;
  size_t columns_ = 0;
};

}  // namespace slotwise::ingest
