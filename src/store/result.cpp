#include "store/result.h"

#include <duckdb.h>

#include <cmath>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/error.h"

namespace slotwise::store {

template <typename From, typename To>
void Column::widen(size_t rows, std::vector<To>& widened) {
  const auto* narrow = static_cast<const From*>(data_);
  widened.assign(narrow, narrow + rows);
  data_ = widened.data();
}

namespace {

class LogicalType {
 public:
  explicit LogicalType(duckdb_vector vector) : type_(duckdb_vector_get_column_type(vector)) {}
  LogicalType(const LogicalType&) = delete;
  LogicalType& operator=(const LogicalType&) = delete;
  ~LogicalType() { duckdb_destroy_logical_type(&type_); }

  duckdb_logical_type get() const { return type_; }

 private:
  duckdb_logical_type type_;
};

double decimal_at(duckdb_logical_type type, const void* data, size_t row) {
  const double unit = std::pow(10.0, duckdb_decimal_scale(type));
  switch (duckdb_decimal_internal_type(type)) {
    case DUCKDB_TYPE_SMALLINT:
      return static_cast<const int16_t*>(data)[row] / unit;
    case DUCKDB_TYPE_INTEGER:
      return static_cast<const int32_t*>(data)[row] / unit;
    case DUCKDB_TYPE_BIGINT:
      return static_cast<double>(static_cast<const int64_t*>(data)[row]) / unit;
    default:
      return duckdb_hugeint_to_double(static_cast<const duckdb_hugeint*>(data)[row]) / unit;
  }
}

}  // namespace

void Column::load(void* duckdb_vector_handle, size_t rows) {
  auto* const vector = static_cast<duckdb_vector>(duckdb_vector_handle);
  const LogicalType logical(vector);
  data_ = duckdb_vector_get_data(vector);
  validity_ = duckdb_vector_get_validity(vector);
  type_ = ColumnType::integer;
  switch (duckdb_get_type_id(logical.get())) {
    case DUCKDB_TYPE_BIGINT:
      return;
    case DUCKDB_TYPE_BOOLEAN:
      type_ = ColumnType::boolean;
      [[fallthrough]];
    case DUCKDB_TYPE_UTINYINT:
      return widen<uint8_t>(rows, integers_);
    case DUCKDB_TYPE_TINYINT:
      return widen<int8_t>(rows, integers_);
    case DUCKDB_TYPE_SMALLINT:
      return widen<int16_t>(rows, integers_);
    case DUCKDB_TYPE_USMALLINT:
      return widen<uint16_t>(rows, integers_);
    case DUCKDB_TYPE_INTEGER:
      return widen<int32_t>(rows, integers_);
    case DUCKDB_TYPE_UINTEGER:
      return widen<uint32_t>(rows, integers_);
    case DUCKDB_TYPE_HUGEINT:
      return narrow_huge_integers(rows);
    case DUCKDB_TYPE_FLOAT:
      widen<float>(rows, reals_);
      [[fallthrough]];
    case DUCKDB_TYPE_DOUBLE:
      type_ = ColumnType::real;
      return;
    case DUCKDB_TYPE_DECIMAL:
      reals_.resize(rows);
      for (size_t row = 0; row < rows; ++row) reals_[row] = decimal_at(logical.get(), data_, row);
      data_ = reals_.data();
      type_ = ColumnType::real;
      return;
    case DUCKDB_TYPE_TIMESTAMP:
    case DUCKDB_TYPE_TIMESTAMP_TZ:
      type_ = ColumnType::time;
      return;
    case DUCKDB_TYPE_VARCHAR:
    case DUCKDB_TYPE_BLOB:
      type_ = ColumnType::text;
      return;
    case DUCKDB_TYPE_LIST:
      type_ = ColumnType::list;
      elements_.resize(1);
      return elements_.front().load(duckdb_list_vector_get_child(vector),
                                    duckdb_list_vector_get_size(vector));
    default:
      type_ = ColumnType::other;
  }
}

// DuckDB's sums are 128 bits wide. A chunk with one that does not fit 64 is read as doubles.
void Column::narrow_huge_integers(size_t rows) {
  const auto* huge = static_cast<const duckdb_hugeint*>(data_);
  integers_.resize(rows);
  data_ = integers_.data();
  bool fits = true;
  for (size_t row = 0; row < rows; ++row) {
    integers_[row] = static_cast<int64_t>(huge[row].lower);
    fits &= is_null(row) || huge[row].upper == integers_[row] >> 63;
  }
  if (fits) return;
  reals_.resize(rows);
  for (size_t row = 0; row < rows; ++row) reals_[row] = duckdb_hugeint_to_double(huge[row]);
  data_ = reals_.data();
  type_ = ColumnType::real;
}

Value Column::value(size_t row) const {
  if (is_null(row)) return {};
  switch (type_) {
    case ColumnType::boolean:
      return integer(row) != 0;
    case ColumnType::integer:
      return integer(row);
    case ColumnType::real:
      return std::isfinite(real(row)) ? Value(real(row)) : Value();
    case ColumnType::time:
      return Time{integer(row)};
    case ColumnType::text:
      return std::string(text(row));
    default:
      throw std::logic_error("a column of this type must be cast in SQL");
  }
}

struct Result::Handles {
  struct DestroyChunk {
    void operator()(duckdb_data_chunk used) const { duckdb_destroy_data_chunk(&used); }
  };
  using Chunk = std::unique_ptr<std::remove_pointer_t<duckdb_data_chunk>, DestroyChunk>;

  duckdb_result result;
  Chunk chunk;

  std::mutex mutex;
  std::condition_variable_any changed;
  std::deque<Chunk> ready;  // the last is null at the end of the result
  size_t rows_ready = 0;
  std::jthread reader;

  ~Handles() {
    reader = {};
    duckdb_destroy_result(&result);
  }

  static size_t rows_of(const Chunk& rows) {
    return rows ? duckdb_data_chunk_get_size(rows.get()) : 0;
  }

  void read_ahead(const std::stop_token& stop, size_t most_rows) {
    constexpr size_t kMostChunksReady = 48;
    for (bool more = true; more && !stop.stop_requested();) {
      Chunk next(duckdb_fetch_chunk(result));
      more = next != nullptr;
      std::unique_lock lock(mutex);
      rows_ready += rows_of(next);
      ready.push_back(std::move(next));
      changed.notify_all();
      changed.wait(lock, stop,
                   [&] { return rows_ready < most_rows && ready.size() < kMostChunksReady; });
    }
  }

  Chunk fetch() {
    if (!reader.joinable()) return Chunk(duckdb_fetch_chunk(result));
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return !ready.empty(); });
    Chunk next = std::move(ready.front());
    ready.pop_front();
    rows_ready -= rows_of(next);
    changed.notify_all();
    return next;
  }

  void throw_if_failed() {
    if (const char* message = duckdb_result_error(&result)) throw Error("{}", message);
  }
};

Result::Result(void* duckdb_result_to_move)
    : handles_(new Handles{*static_cast<duckdb_result*>(duckdb_result_to_move)}) {
  handles_->throw_if_failed();
  columns_.resize(duckdb_column_count(&handles_->result));
  for (size_t index = 0; index < columns_.size(); ++index) {
    names_.emplace_back(duckdb_column_name(&handles_->result, index));
  }
}

Result::Result(Result&&) noexcept = default;
Result& Result::operator=(Result&&) noexcept = default;
Result::~Result() = default;

void Result::read_ahead(size_t most_rows) {
  handles_->reader =
      std::jthread([handles = handles_.get(), most_rows](const std::stop_token& stop) {
        handles->read_ahead(stop, most_rows);
      });
}

size_t Result::next_chunk() {
  chunk_rows_ = 0;
  while (chunk_rows_ == 0 && !finished_) {
    handles_->chunk = handles_->fetch();
    finished_ = handles_->chunk == nullptr;
    if (!finished_) chunk_rows_ = duckdb_data_chunk_get_size(handles_->chunk.get());
  }
  if (finished_) {
    // A stream that fails just ends.
    handles_->throw_if_failed();
    return 0;
  }
  for (size_t index = 0; index < columns_.size(); ++index) {
    columns_[index].load(duckdb_data_chunk_get_vector(handles_->chunk.get(), index), chunk_rows_);
  }
  return chunk_rows_;
}

Row Result::row(size_t first_column) const {
  Row values;
  values.reserve(columns_.size());
  for (const Column& cells : std::span(columns_).subspan(first_column))
    values.push_back(cells.value(row_));
  return values;
}

Table Result::table() {
  Table rest{names_, {}};
  while (next()) rest.rows.push_back(row());
  return rest;
}

}  // namespace slotwise::store
