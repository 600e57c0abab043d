#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "store/database.h"

namespace slotwise::store {

// Adds rows to a table, a cell at a time in column order. Columns may be BIGINT, TIMESTAMP (as
// microseconds), BOOLEAN, VARCHAR or BLOB. The rows are in the table once finish() ends it; no
// stream may be open on the connection meanwhile.
class Appender {
 public:
  // In the background, DuckDB compresses earlier rows while the caller makes the next ones. The
  // caller is never held up, so its rows must fit in memory.
  enum Pace : uint8_t { kInStep, kInBackground };

  Appender(Connection& connection, const std::string& table, Pace pace = kInStep);
  ~Appender();

  Appender& add(int64_t number);
  Appender& add(std::optional<int64_t> number);
  Appender& add(bool flag) { return add(int64_t{flag}); }
  Appender& add(std::string_view text);  // empty text is NULL
  Appender& add_value(const Value& value);
  void end_row();
  // Starts on the rows so far. In the background they are in the table once wait() returns.
  void send();
  void wait();
  void finish();

 private:
  struct State;
  Appender& add_null();

  std::unique_ptr<State> state_;
};

}  // namespace slotwise::store
