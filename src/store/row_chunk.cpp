#include "store/row_chunk.h"

#include <duckdb.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/error.h"

namespace slotwise::store {
namespace {

struct Lot {
  const TableLayout& table;
  std::span<const std::unique_ptr<RowChunk>> chunks;
  size_t given = 0;
};

// DuckDB binds a statement on its caller's thread. So no other statement, such as a user's, can
// reach these rows.
thread_local Lot* lot_to_bind = nullptr;

void bind_lot(duckdb_bind_info info) {
  if (lot_to_bind == nullptr) return duckdb_bind_set_error(info, "no rows are being added");
  for (size_t column = 0; column < lot_to_bind->table.size(); ++column) {
    duckdb_bind_add_result_column(
        info, fmt::format("c{}", column).c_str(),
        static_cast<duckdb_logical_type>(lot_to_bind->table.handle(column)));
  }
  duckdb_bind_set_bind_data(info, lot_to_bind, nullptr);
}

void give_chunk(duckdb_function_info info, duckdb_data_chunk output) {
  Lot& lot = *static_cast<Lot*>(duckdb_function_get_bind_data(info));
  if (lot.given == lot.chunks.size()) return;
  const RowChunk& chunk = *lot.chunks[lot.given++];
  for (size_t column = 0; column < lot.table.size(); ++column) {
    duckdb_vector_reference_vector(
        duckdb_data_chunk_get_vector(output, column),
        duckdb_data_chunk_get_vector(static_cast<duckdb_data_chunk>(chunk.handle()), column));
  }
  duckdb_data_chunk_set_size(output, chunk.rows());
}

}  // namespace

TableLayout::TableLayout(Connection& connection, const std::string& table) : name_(table) {
  const auto turn = connection.turn();
  duckdb_appender appender = nullptr;
  duckdb_appender_create(static_cast<duckdb_connection>(connection.handle()), nullptr,
                         table.c_str(), &appender);
  for (idx_t column = 0; column < duckdb_appender_column_count(appender); ++column) {
    types_.emplace_back(duckdb_appender_column_type(appender, column),
                        [](duckdb_logical_type type) { duckdb_destroy_logical_type(&type); });
  }
  const std::string failure = types_.empty() ? duckdb_appender_error(appender) : "";
  duckdb_appender_destroy(&appender);
  if (types_.empty()) throw Error("{}", failure);
}

RowChunk::RowChunk(std::shared_ptr<const TableLayout> table)
    : table_(std::move(table)), capacity_(duckdb_vector_size()) {
  std::vector<duckdb_logical_type> native;
  for (size_t column = 0; column < table_->size(); ++column) {
    native.push_back(static_cast<duckdb_logical_type>(table_->handle(column)));
    columns_.push_back({.is_boolean = duckdb_get_type_id(native.back()) == DUCKDB_TYPE_BOOLEAN});
  }
  chunk_ = std::shared_ptr<void>(duckdb_create_data_chunk(native.data(), native.size()),
                                 [](duckdb_data_chunk used) { duckdb_destroy_data_chunk(&used); });
  clear();
}

void RowChunk::clear() {
  auto* const chunk = static_cast<duckdb_data_chunk>(handle());
  duckdb_data_chunk_reset(chunk);
  for (size_t column = 0; column < columns_.size(); ++column) {
    columns_[column].cells = duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, column));
    columns_[column].validity = nullptr;
  }
  long_texts_.release();
  long_text_bytes_ = 0;
  rows_ = 0;
}

void RowChunk::start_nulls(size_t column) {
  duckdb_vector vector =
      duckdb_data_chunk_get_vector(static_cast<duckdb_data_chunk>(handle()), column);
  duckdb_vector_ensure_validity_writable(vector);
  uint64_t* const words = columns_[column].validity = duckdb_vector_get_validity(vector);
  words[rows_ / 64] = (uint64_t{1} << rows_ % 64) - 1;
  std::fill(words + rows_ / 64 + 1, words + capacity_ / 64, 0);
}

void register_chunk_source(Connection& connection) {
  duckdb_table_function function = duckdb_create_table_function();
  duckdb_table_function_set_name(function, "added_rows");
  duckdb_table_function_set_bind(function, bind_lot);
  duckdb_table_function_set_init(function, [](duckdb_init_info /*info*/) {});
  duckdb_table_function_set_function(function, give_chunk);
  const duckdb_state outcome =
      duckdb_register_table_function(static_cast<duckdb_connection>(connection.handle()), function);
  duckdb_destroy_table_function(&function);
  if (outcome == DuckDBError) throw std::logic_error("cannot register a SQL function");
}

void insert_chunks(Connection& connection, std::span<const std::unique_ptr<RowChunk>> chunks) {
  Lot lot{chunks.front()->table(), chunks};
  const std::unique_ptr<Lot, void (*)(Lot*)> offered(lot_to_bind = &lot,
                                                     [](Lot* /*used*/) { lot_to_bind = nullptr; });
  connection.execute_calmly(fmt::format("INSERT INTO {} FROM added_rows()", lot.table.name()));
}

}  // namespace slotwise::store
