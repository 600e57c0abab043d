#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/demand.h"

namespace slotwise::store {

// How many seconds were spent at each level of use above zero.
class Distribution {
 public:
  void add(std::span<const DemandSecond> seconds);  // at most an hour
  void add_packed(std::string_view packed);

  // Up to 1,024 distinct levels are packed exactly. Beyond that, each is rounded up to a level
  // that occurred and is less than half a slot or 0.4% higher.
  std::string pack() const;

  // The nearest-rank percentiles among `total_seconds`, of which those not added were idle.
  std::vector<int64_t> percentiles(const std::vector<int>& percents, int64_t total_seconds) const;
  int64_t peak_slot_ms() const;

 private:
  struct Level {
    int64_t slot_ms;
    int64_t seconds;
  };

  std::vector<Level> distinct_levels() const;  // empty if there are too many
  std::vector<Level> bands() const;

  std::vector<Level> levels_;
};

}  // namespace slotwise::store
