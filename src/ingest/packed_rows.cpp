#include "ingest/packed_rows.h"

#include "store/functions.h"

namespace slotwise::ingest {
namespace {

using Offset = PackedRows::Offset;

[[gnu::flatten]] void pack(std::span<const store::Column> columns, size_t rows,
                           const store::GiveBlob& give) {
  thread_local std::string kept_room;
  std::string& room = kept_room;
  size_t size = (2 + rows * columns.size()) * sizeof(Offset);
  size_t words = 0;
  const auto put_word = [&](size_t value) {
    const auto word = static_cast<Offset>(value);
    std::memcpy(room.data() + words++ * sizeof word, &word, sizeof word);
  };
  if (room.size() < size) room.resize(size);
  put_word(rows);
  for (size_t row = 0; row < rows; ++row) {
    for (const store::Column& column : columns) {
      const std::string_view text = column.text(row);
      if (size + text.size() > room.size()) room.resize(2 * (size + text.size()));
      put_word(size);
      size += text.copy(room.data() + size, text.size());
    }
  }
  put_word(size);
  give(0, {room.data(), size});
}

}  // namespace

void register_packed_rows(const store::Database& database) {
  store::Connection connection(database);
  store::register_chunk_function(connection, "packed_rows", pack);
}

}  // namespace slotwise::ingest
