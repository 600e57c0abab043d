#pragma once

#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <string>

namespace slotwise::demo {

// SplitMix64. The standard distributions give different numbers in different libraries.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t value = state_ += 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
  }

  double unit() { return static_cast<double>(bits() >> 11) * 0x1p-53; }  // from 0 up to 1
  double between(double low, double high) { return low + (high - low) * unit(); }
  int64_t below(int64_t limit) { return static_cast<int64_t>(bits() % limit); }
  bool chance(double probability) { return unit() < probability; }
  // Evenly spread on a logarithmic scale, as the sizes of queries are.
  double size(double low, double high) { return low * std::pow(high / low, unit()); }
  // Of events that happen at random, `mean` apart.
  double gap(double mean) { return -mean * std::log(1 - unit()); }

  // Early items are far more popular than late ones.
  template <typename Items>
  const auto& favourite(const Items& items) {
    return items[static_cast<size_t>(std::pow(unit(), 2) * std::size(items))];
  }

  std::string hex(size_t digits) {
    std::string text;
    while (text.size() < digits) text += fmt::format("{:016x}", bits());
    text.resize(digits);
    return text;
  }

 private:
  uint64_t state_;
};

}  // namespace slotwise::demo
