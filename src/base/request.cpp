#include "base/request.h"

#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace slotwise {

void Options::add(std::string name, std::string value) {
  entries_.emplace_back(std::move(name), std::move(value));
}

void Options::set(const std::string& name, std::string value) {
  remove(name);
  add(name, std::move(value));
}

void Options::remove(std::string_view name) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
}

std::vector<std::string> Options::all(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [option, value] : entries_) {
    if (option == name) values.push_back(value);
  }
  return values;
}

std::vector<std::string> Options::list(std::string_view name) const {
  std::vector<std::string> items;
  for (const std::string& value : all(name)) {
    for (const std::string_view item : split(value, ',')) items.emplace_back(trim(item));
  }
  return items;
}

std::optional<std::string> Options::text(std::string_view name) const {
  auto values = all(name);
  if (values.empty()) return std::nullopt;
  return std::move(values.back());
}

std::optional<int64_t> Options::count(std::string_view name) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto value = parse_number<int32_t>(*given);
  if (!value || *value < 0) throw UsageError("--{}: '{}' is not a whole number", name, *given);
  return *value;
}

std::optional<double> Options::number(std::string_view name) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto value = parse_number<double>(*given);
  if (!value || !std::isfinite(*value))
    throw UsageError("--{}: '{}' is not a number", name, *given);
  return value;
}

std::optional<Second> Options::duration(std::string_view name) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto value = parse_duration(*given);
  if (!value || *value == 0) {
    throw UsageError("--{}: '{}' is not a length of time such as 30s, 15m, 12h or 7d", name,
                     *given);
  }
  return value;
}

bool Options::flag(std::string_view name) const {
  const std::string given = text(name).value_or("false");
  if (given.empty() || given == "true" || given == "1") return true;
  if (given == "false" || given == "0") return false;
  throw UsageError("--{}: '{}' is neither true nor false", name, given);
}

std::optional<SortOrder> Options::sort_order(const std::vector<std::string>& columns) const {
  const auto given = text("sort");
  if (!given) return std::nullopt;
  std::string_view name = *given;
  const bool descending = name.starts_with('-') || name.ends_with(":desc");
  if (name.starts_with('-')) name.remove_prefix(1);
  if (name.ends_with(":desc") || name.ends_with(":asc")) name = name.substr(0, name.rfind(':'));
  const auto found = std::ranges::find(columns, name);
  if (found == columns.end()) {
    throw UsageError("--sort: there is no column '{}'; choose from {}", name, join(columns, ", "));
  }
  return SortOrder{static_cast<size_t>(found - columns.begin()), descending};
}

}  // namespace slotwise
