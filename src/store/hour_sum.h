#pragma once

#include <array>
#include <bit>
#include <vector>

#include "store/demand.h"

namespace slotwise::store {

// Adds up the seconds of one UTC hour. Its cost follows the busy seconds, not the whole hour.
class HourSum {
 public:
  DemandSecond& at(Second second) {
    const auto offset = static_cast<size_t>(second) % kHour;
    touched_[offset / 64] |= uint64_t{1} << offset % 64;
    sums_[offset].second = second;
    return sums_[offset];
  }

  // Visits the seconds added so far, in time order, and starts afresh.
  template <typename Visit>
  void drain(Visit visit) {
    for (size_t word = 0; word < touched_.size(); ++word) {
      for (uint64_t& bits = touched_[word]; bits != 0; bits &= bits - 1) {
        DemandSecond& sum = sums_[word * 64 + std::countr_zero(bits)];
        visit(sum);
        sum = {};
      }
    }
  }

 private:
  std::vector<DemandSecond> sums_ = std::vector<DemandSecond>(kHour);
  std::array<uint64_t, (kHour + 63) / 64> touched_{};
};

}  // namespace slotwise::store
