#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "store/insert_queue.h"

namespace slotwise::store {

// Adds rows to a table, a cell at a time in column order. The rows are in the table, or in the
// queue if it has one, once finish() returns. No stream may be open on the connection meanwhile.
class Appender {
 public:
  Appender(Connection& connection, const std::string& table, InsertQueue* queue = nullptr);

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
  Appender& add_values(const Row& values);
  void end_row();
  void finish();  // more rows may follow

 private:
  Appender& add_value(const Value& value);

  Connection& connection_;
  InsertQueue* queue_;
  std::unique_ptr<RowChunk> filling_;
  size_t column_ = 0;
};

}  // namespace slotwise::store
