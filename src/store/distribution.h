#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "store/demand.h"
#include "store/level_bands.h"

namespace slotwise::store {

// How many seconds were spent at each level of use above zero.
class Distribution {
 public:
  void add(std::span<const DemandSecond> seconds);  // at most an hour
  void add_packed(std::string_view packed);         // by DayLevels

  // The nearest-rank percentiles among `total_seconds`, of which those not added were idle.
  std::vector<int64_t> percentiles(const std::vector<int>& percents, int64_t total_seconds) const;
  int64_t peak_slot_ms() const;

 private:
  std::vector<Level> levels_;
};

}  // namespace slotwise::store
