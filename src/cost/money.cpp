#include "cost/money.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace slotwise::cost {

Value Money::value() const { return unpriced ? Value() : Value(without_noise(known)); }

double without_noise(double value) {
  if (std::abs(value) < 1e-12) return 0;
  const double scale = std::pow(10, std::max(0.0, 12 - std::ceil(std::log10(std::abs(value)))));
  return std::round(value * scale) / scale;
}

double left_of(double whole, double part) {
  return whole - part > whole * 1e-11 ? whole - part : 0;
}

int64_t to_cents(double amount) { return std::llround(without_noise(amount * 100)); }

std::vector<int64_t> apportion_cents(std::span<const double> amounts, int64_t total_cents) {
  std::vector<int64_t> cents;
  std::vector<double> remainders;
  for (const double amount : amounts) {
    const double exact = without_noise(amount * 100);
    cents.push_back(static_cast<int64_t>(std::floor(exact)));
    remainders.push_back(exact - std::floor(exact));
    total_cents -= cents.back();
  }
  std::vector<size_t> order(amounts.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return remainders[index]; });
  for (const size_t index : order) {
    if (total_cents-- > 0) ++cents[index];
  }
  return cents;
}

}  // namespace slotwise::cost
