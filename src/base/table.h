#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/time.h"

namespace slotwise {

struct Time {
  Micros micros;
  static Time at(Second second) { return {to_micros(second)}; }
  auto operator<=>(const Time&) const = default;
};

// One cell. A default-constructed Value is null, which means unknown or none.
using Value = std::variant<std::monostate, bool, int64_t, double, std::string, Time>;
using Row = std::vector<Value>;

inline bool is_null(const Value& value) { return value.index() == 0; }

template <typename T>
Value or_null(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}
Value text_or_null(std::string_view text);            // empty text is null
Value ratio(double numerator, double denominator);    // null when the denominator is 0
std::optional<double> to_number(const Value& value);  // of an integer or a double
std::string to_text(const Value& value);              // as in CSV: unrounded, null is empty

struct Table {
  std::vector<std::string> columns;
  std::vector<Row> rows;

  std::optional<size_t> find_column(std::string_view name) const;
  const Value& at(size_t row, std::string_view column) const;
};

}  // namespace slotwise
