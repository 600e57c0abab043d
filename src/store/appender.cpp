#include "store/appender.h"

#include <duckdb.h>

#include <future>
#include <memory_resource>
#include <utility>
#include <vector>

#include "base/error.h"

namespace slotwise::store {

namespace {

// DuckDB's chunk of rows, with the long texts that it points to.
struct Chunk {
  duckdb_data_chunk rows = nullptr;
  std::pmr::monotonic_buffer_resource long_texts{size_t{1} << 16};

  ~Chunk() { duckdb_destroy_data_chunk(&rows); }
};
using Chunks = std::vector<std::unique_ptr<Chunk>>;

// Each lot is one INSERT. Small lots start DuckDB sooner, and are still in the cache when it does.
constexpr size_t kChunksInLot = 4;

}  // namespace

struct Appender::State {
  struct Target {
    duckdb_vector vector;
    void* data;
    uint64_t* validity;
    bool is_boolean;
  };

  Connection& connection;
  Pace pace;
  duckdb_appender appender = nullptr;
  std::vector<duckdb_logical_type> types;
  std::vector<Target> targets;
  Chunks chunks;  // the last is being filled
  std::future<void> sending;
  const idx_t chunk_capacity = duckdb_vector_size();
  size_t column = 0;
  size_t row = 0;

  ~State() {
    if (sending.valid()) sending.wait();
    for (duckdb_logical_type& type : types) duckdb_destroy_logical_type(&type);
    const auto lock = connection.turn();
    duckdb_appender_destroy(&appender);
  }

  void check(duckdb_state outcome) const {
    if (outcome == DuckDBError) throw Error("{}", duckdb_appender_error(appender));
  }

  void start_chunk() {
    chunks.push_back(std::make_unique<Chunk>());
    chunks.back()->rows = duckdb_create_data_chunk(types.data(), types.size());
    row = 0;
    targets.clear();
    for (size_t index = 0; index < types.size(); ++index) {
      duckdb_vector vector = duckdb_data_chunk_get_vector(chunks.back()->rows, index);
      targets.push_back({vector, duckdb_vector_get_data(vector), nullptr,
                         duckdb_get_type_id(types[index]) == DUCKDB_TYPE_BOOLEAN});
    }
  }

  void send(const Chunks& full) const {
    const auto lock = connection.turn();
    for (const auto& chunk : full) check(duckdb_append_data_chunk(appender, chunk->rows));
    check(duckdb_appender_flush(appender));
  }

  void end_chunk(bool ends_lot) {
    duckdb_data_chunk_set_size(chunks.back()->rows, row);
    if (ends_lot || chunks.size() == kChunksInLot) {
      sending =
          std::async(pace == kInStep ? std::launch::deferred : std::launch::async,
                     [this, before = std::move(sending), lot = std::exchange(chunks, {})] mutable {
                       if (before.valid()) before.get();
                       send(std::exchange(lot, {}));
                     });
      if (pace == kInStep) sending.get();
    }
    start_chunk();
  }
};

Appender::Appender(Connection& connection, const std::string& table, Pace pace)
    : state_(new State{connection, pace}) {
  const auto lock = connection.turn();
  state_->check(duckdb_appender_create(static_cast<duckdb_connection>(connection.handle()), nullptr,
                                       table.c_str(), &state_->appender));
  for (idx_t index = 0; index < duckdb_appender_column_count(state_->appender); ++index) {
    state_->types.push_back(duckdb_appender_column_type(state_->appender, index));
  }
  state_->start_chunk();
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
  auto& cell = static_cast<duckdb_string_t*>(state_->targets[state_->column++].data)[state_->row];
  cell = {};
  cell.value.inlined.length = text.size();
  if (text.size() <= sizeof cell.value.inlined.inlined) {
    text.copy(cell.value.inlined.inlined, text.size());
  } else {
    text.copy(cell.value.pointer.prefix, sizeof cell.value.pointer.prefix);
    cell.value.pointer.ptr =
        static_cast<char*>(state_->chunks.back()->long_texts.allocate(text.size(), 1));
    text.copy(cell.value.pointer.ptr, text.size());
  }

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
  if (++state_->row == state_->chunk_capacity) state_->end_chunk(false);
}

void Appender::send() {
  if (state_->row > 0 || state_->chunks.size() > 1) state_->end_chunk(true);
}

void Appender::wait() {
  if (state_->sending.valid()) state_->sending.get();
}

void Appender::finish() {
  send();
  wait();
}

}  // namespace slotwise::store
