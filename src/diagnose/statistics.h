#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>

namespace slotwise::diagnose {

// Nearest rank, as in the reports. Nothing if there are no values.
inline std::optional<double> percentile(const std::vector<double>& unsorted, int percent) {
  if (unsorted.empty()) return std::nullopt;
  std::vector<double> values = unsorted;
  const auto nth = values.begin() + (std::ssize(values) * percent + 99) / 100 - 1;
  std::ranges::nth_element(values, nth);
  return *nth;
}

// One figure of each item, where it is known.
template <typename Items, typename Figure>
std::vector<double> figures_of(const Items& items, Figure figure) {
  std::vector<double> values;
  for (const auto& item : items) {
    if (const std::optional<double> value = std::invoke(figure, item)) values.push_back(*value);
  }
  return values;
}

template <typename Items, typename Figure>
std::optional<double> median_of(const Items& items, Figure figure) {
  return percentile(figures_of(items, figure), 50);
}

// The median distance from the median, which a few outliers do not move.
template <typename Items, typename Figure>
double spread_of(const Items& items, Figure figure) {
  const std::vector<double> values = figures_of(items, figure);
  const double middle = percentile(values, 50).value_or(0);
  return median_of(values, [&](double value) { return std::abs(value - middle); }).value_or(0);
}

}  // namespace slotwise::diagnose
