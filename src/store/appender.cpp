#include "store/appender.h"

#include <duckdb.h>

#include <future>
#include <memory_resource>
#include <utility>
#include <vector>

#include "base/error.h"

namespace slotwise::store {

namespace {

// About 40 MiB of the widest table. More would overlap better, and raise the peak of memory.
constexpr size_t kChunksInBatch = 32;

struct Batch {
  std::vector<duckdb_data_chunk> chunks;
  std::pmr::monotonic_buffer_resource long_texts;

  ~Batch() {
    for (duckdb_data_chunk& chunk : chunks) duckdb_destroy_data_chunk(&chunk);
  }
};

}  // namespace

// DuckDB takes about as long to store rows as the caller does to make them, so it stores one batch
// on another thread while the next is filled.
struct Appender::State {
  struct Target {
    duckdb_vector vector;
    void* data;
    uint64_t* validity;
    bool is_boolean;
  };

  duckdb_appender appender = nullptr;
  std::vector<duckdb_logical_type> types;
  std::unique_ptr<Batch> batch = std::make_unique<Batch>();
  std::future<void> storing;
  std::vector<Target> targets;
  const idx_t chunk_capacity = duckdb_vector_size();
  size_t column = 0;
  size_t row = 0;

  ~State() {
    if (storing.valid()) storing.wait();
    for (duckdb_logical_type& type : types) duckdb_destroy_logical_type(&type);
    duckdb_appender_destroy(&appender);
  }

  void check(duckdb_state outcome) const {
    if (outcome == DuckDBError) throw Error("{}", duckdb_appender_error(appender));
  }

  void read_types() {
    for (idx_t index = 0; index < duckdb_appender_column_count(appender); ++index) {
      types.push_back(duckdb_appender_column_type(appender, index));
      targets.push_back({.is_boolean = duckdb_get_type_id(types.back()) == DUCKDB_TYPE_BOOLEAN});
    }
  }

  void start_chunk() {
    batch->chunks.push_back(duckdb_create_data_chunk(types.data(), types.size()));
    row = 0;
    for (size_t index = 0; index < targets.size(); ++index) {
      Target& target = targets[index];
      target.vector = duckdb_data_chunk_get_vector(batch->chunks.back(), index);
      target.data = duckdb_vector_get_data(target.vector);
      target.validity = nullptr;
    }
  }

  // A deferred batch is stored by whoever waits for it.
  void end_batch(std::launch policy) {
    if (storing.valid()) storing.get();
    storing =
        std::async(policy, [this, full = std::exchange(batch, std::make_unique<Batch>())] mutable {
          for (duckdb_data_chunk& chunk : full->chunks) {
            check(duckdb_append_data_chunk(appender, chunk));
            duckdb_destroy_data_chunk(&chunk);
          }
          full.reset();
        });
  }
};

Appender::Appender(Connection& connection, const std::string& table)
    : state_(std::make_unique<State>()) {
  state_->check(duckdb_appender_create(static_cast<duckdb_connection>(connection.handle()), nullptr,
                                       table.c_str(), &state_->appender));
  state_->read_types();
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
  duckdb_string_t cell{};
  cell.value.inlined.length = text.size();
  if (text.size() <= sizeof cell.value.inlined.inlined) {
    text.copy(cell.value.inlined.inlined, text.size());
  } else {
    text.copy(cell.value.pointer.prefix, sizeof cell.value.pointer.prefix);
    cell.value.pointer.ptr = static_cast<char*>(state_->batch->long_texts.allocate(text.size(), 1));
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
  if (++state_->row < state_->chunk_capacity) return;
  duckdb_data_chunk_set_size(state_->batch->chunks.back(), state_->row);
  if (state_->batch->chunks.size() == kChunksInBatch) state_->end_batch(std::launch::async);
  state_->start_chunk();
}

void Appender::finish() {
  duckdb_data_chunk_set_size(state_->batch->chunks.back(), state_->row);
  state_->end_batch(std::launch::deferred);
  state_->storing.get();
  state_->start_chunk();
  state_->check(duckdb_appender_flush(state_->appender));
}

}  // namespace slotwise::store
