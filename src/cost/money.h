#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/table.h"

namespace slotwise::cost {

// An amount in the currency of the Prices, part of which may have no known price.
struct Money {
  double known = 0;
  bool unpriced = false;

  static Money of(std::optional<double> price) { return {price.value_or(0), !price}; }

  Money& operator+=(Money other) { return *this = *this + other; }
  Money operator+(Money other) const { return {known + other.known, unpriced || other.unpriced}; }
  Money operator-(Money other) const { return *this + other * -1; }
  // None of something costs nothing, whatever its price.
  Money operator*(double quantity) const { return {known * quantity, unpriced && quantity != 0}; }
  bool is_zero() const { return known == 0 && !unpriced; }
  Value value() const;  // null if any of it is unpriced
};

// Drops the noise that sums of doubles leave past the twelfth digit.
double without_noise(double value);
// What is left of `whole` without `part`: exactly 0 where they differ by such noise alone.
double left_of(double whole, double part);
// `part` ÷ `whole`, and 0 of nothing.
inline double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

int64_t to_cents(double amount);
// Whole cents that add up to `total_cents`, which is the sum of `amounts` rounded up or down.
// Each amount is rounded down, and the cents left go to the largest remainders, earliest first.
std::vector<int64_t> apportion_cents(std::span<const double> amounts, int64_t total_cents);

}  // namespace slotwise::cost
