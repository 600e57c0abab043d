#include "base/table.h"

#include <fmt/format.h>

#include <stdexcept>

namespace slotwise {

Value text_or_null(std::string_view text) {
  return text.empty() ? Value() : Value(std::string(text));
}

Value ratio(double numerator, double denominator) {
  return denominator == 0 ? Value() : Value(numerator / denominator);
}

std::optional<double> to_number(const Value& value) {
  if (const auto* integer = std::get_if<int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

std::string to_text(const Value& value) {
  struct Writer {
    std::string operator()(std::monostate) const { return {}; }
    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(int64_t integer) const { return fmt::to_string(integer); }
    std::string operator()(double real) const { return fmt::to_string(real); }
    std::string operator()(const std::string& text) const { return text; }
    std::string operator()(Time time) const { return format_time(time.micros); }
  };
  return std::visit(Writer{}, value);
}

std::optional<size_t> Table::find_column(std::string_view name) const {
  const auto found = std::ranges::find(columns, name);
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

const Value& Table::at(size_t row, std::string_view column) const {
  const auto index = find_column(column);
  if (!index) throw std::logic_error(fmt::format("no column {}", column));
  return rows.at(row).at(*index);
}

}  // namespace slotwise
