#pragma once

#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/row_chunk.h"

namespace slotwise::store {

// Adds rows to a table, a cell at a time in column order. The rows are in the table once finish()
// ends it; no stream may be open on the connection meanwhile.
class Appender {
 public:
  // In the background, DuckDB compresses earlier rows while the caller makes the next ones.
  enum Pace : uint8_t { kInStep, kInBackground };

  Appender(Connection& connection, std::string table, Pace pace = kInStep);
  ~Appender();

  Appender& add(int64_t number) {
    filling_->set(column_++, number);
    return *this;
  }
  Appender& add(bool flag) {
    filling_->set(column_++, flag);
    return *this;
  }
  // Empty text is NULL.
  Appender& add(std::string_view text) {
    text.empty() ? filling_->set_null(column_++) : filling_->set(column_++, text);
    return *this;
  }
  Appender& add(std::optional<int64_t> number) {
    return number ? add(*number) : add(std::string_view());
  }
  Appender& add_value(const Value& value);
  void end_row();

  void wait();  // until no statement of its own is running, or will run before its next row
  void finish();

 private:
  void send();
  void insert_waiting();

  Connection& connection_;
  std::string table_;
  Pace pace_;
  ColumnTypes types_;
  std::unique_ptr<RowChunk> filling_;
  size_t column_ = 0;

  std::mutex mutex_;  // over the next three
  RowChunks waiting_;
  RowChunks spare_;
  bool is_inserting_ = false;
  std::future<void> inserting_;
};

}  // namespace slotwise::store
