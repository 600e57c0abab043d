#include "store/appender.h"

#include <duckdb.h>

#include <memory_resource>
#include <vector>

#include "base/error.h"

namespace slotwise::store {

struct Appender::State {
  struct Target {
    duckdb_vector vector;
    void* data;
    uint64_t* validity;
    bool is_boolean;
  };

  duckdb_appender appender = nullptr;
  duckdb_data_chunk chunk = nullptr;
  std::vector<Target> targets;
  std::pmr::monotonic_buffer_resource long_texts;  // of the current chunk
  const idx_t chunk_capacity = duckdb_vector_size();
  size_t column = 0;
  size_t row = 0;

  ~State() {
    duckdb_destroy_data_chunk(&chunk);
    duckdb_appender_destroy(&appender);
  }

  void check(duckdb_state outcome) const {
    if (outcome == DuckDBError) throw Error("{}", duckdb_appender_error(appender));
  }

  void create_chunk() {
    std::vector<duckdb_logical_type> types(duckdb_appender_column_count(appender));
    for (size_t index = 0; index < types.size(); ++index) {
      types[index] = duckdb_appender_column_type(appender, index);
      targets.push_back({.is_boolean = duckdb_get_type_id(types[index]) == DUCKDB_TYPE_BOOLEAN});
    }
    chunk = duckdb_create_data_chunk(types.data(), types.size());
    for (duckdb_logical_type& type : types) duckdb_destroy_logical_type(&type);
    start_chunk();
  }

  void start_chunk() {
    duckdb_data_chunk_reset(chunk);
    long_texts.release();
    row = 0;
    for (size_t index = 0; index < targets.size(); ++index) {
      Target& target = targets[index];
      target.vector = duckdb_data_chunk_get_vector(chunk, index);
      target.data = duckdb_vector_get_data(target.vector);
      target.validity = nullptr;
    }
  }

  void send_chunk() {
    duckdb_data_chunk_set_size(chunk, row);
    check(duckdb_append_data_chunk(appender, chunk));
    start_chunk();
  }
};

Appender::Appender(Connection& connection, const std::string& table)
    : state_(std::make_unique<State>()) {
  state_->check(duckdb_appender_create(static_cast<duckdb_connection>(connection.handle()), nullptr,
                                       table.c_str(), &state_->appender));
  state_->create_chunk();
}

Appender::~Appender() = default;

Appender& Appender::add_null() {
  State::Target& target = state_->targets[state_->column++];
  if (target.validity == nullptr) {
    duckdb_vector_ensure_validity_writable(target.vector);
    target.validity = duckdb_vector_get_validity(target.vector);
  }
  target.validity[state_->row / 64] &= ~(uint64_t{1} << state_->row % 64);
  return *this;
}

Appender& Appender::add(int64_t number) {
  const State::Target& target = state_->targets[state_->column++];
  if (target.is_boolean) {
    static_cast<bool*>(target.data)[state_->row] = number != 0;
  } else {
    static_cast<int64_t*>(target.data)[state_->row] = number;
  }
  return *this;
}

Appender& Appender::add(std::optional<int64_t> number) {
  return number ? add(*number) : add_null();
}

// Written in place: DuckDB's own call would check again that each text is UTF-8.
Appender& Appender::add(std::string_view text) {
  if (text.empty()) return add_null();
  duckdb_string_t cell{};
  cell.value.inlined.length = text.size();
  if (text.size() <= sizeof cell.value.inlined.inlined) {
    text.copy(cell.value.inlined.inlined, text.size());
  } else {
    text.copy(cell.value.pointer.prefix, sizeof cell.value.pointer.prefix);
    cell.value.pointer.ptr = static_cast<char*>(state_->long_texts.allocate(text.size(), 1));
    text.copy(cell.value.pointer.ptr, text.size());
  }
  static_cast<duckdb_string_t*>(state_->targets[state_->column++].data)[state_->row] = cell;
  return *this;
}

Appender& Appender::add_value(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return add(std::string_view(*text));
  if (const auto* time = std::get_if<Time>(&value)) return add(time->micros);
  if (const auto* flag = std::get_if<bool>(&value)) return add(*flag);
  return is_null(value) ? add_null() : add(std::get<int64_t>(value));
}

void Appender::end_row() {
  if (state_->column != state_->targets.size()) throw std::logic_error("a row lacks a column");
  state_->column = 0;
  if (++state_->row == state_->chunk_capacity) state_->send_chunk();
}

void Appender::finish() {
  if (state_->row > 0) state_->send_chunk();
  state_->check(duckdb_appender_flush(state_->appender));
}

}  // namespace slotwise::store
