#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "store/demand.h"
#include "store/level_bands.h"

namespace slotwise::store {

// Makes the `levels` column of demand_days: for each level of use above zero, its distance from the
// one below and its seconds. Up to 1,024 distinct levels are exact. Beyond that, each is rounded up
// to a level that occurred and is less than half a slot or 0.4% higher.
class DayLevels {
 public:
  void add(std::span<const DemandSecond> seconds);
  std::string pack() const;

 private:
  static constexpr int kHashBits = 13;

  std::vector<Level> exact_levels() const;  // empty if there are too many

  LevelBands bands_;
  // Most days have too many levels, which the count of their hashes shows sooner than a map.
  std::array<bool, 1 << kHashBits> has_hash_{};
  size_t hashes_ = 0;
  std::vector<int64_t> each_slot_ms_;  // until then
};

}  // namespace slotwise::store
