#pragma once

#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "store/demand.h"

namespace slotwise::store {

// Adds up the seconds of one UTC hour. Its cost follows the busy seconds, not the whole hour.
class HourSum {
 public:
  DemandSecond& at(Second second) {
    const size_t offset = place(second);
    touched_[offset / 64] |= uint64_t{1} << offset % 64;
    return sums_[offset];
  }

  // It may not be empty or leave the hour.
  std::span<DemandSecond> in(Window seconds) {
    const size_t first = place(seconds.from);
    const size_t last = first + seconds.seconds() - 1;
    uint64_t bits = ~uint64_t{0} << first % 64;
    for (size_t word = first / 64; word < last / 64; ++word) {
      touched_[word] |= std::exchange(bits, ~uint64_t{0});
    }
    touched_[last / 64] |= bits & ~uint64_t{0} >> (63 - last % 64);
    return std::span(sums_).subspan(first, seconds.seconds());
  }

  // Visits the seconds added so far, in time order, and starts afresh.
  template <typename Visit>
  void drain(Visit visit) {
    for (size_t word = 0; word < touched_.size(); ++word) {
      for (uint64_t bits = std::exchange(touched_[word], 0); bits != 0; bits &= bits - 1) {
        const size_t offset = word * 64 + std::countr_zero(bits);
        DemandSecond& sum = sums_[offset];
        visit(DemandSecond{hour_ + static_cast<Second>(offset), sum.slot_ms, sum.running_jobs,
                           sum.pending_jobs});
        sum = {};
      }
    }
  }

 private:
  size_t place(Second second) {
    const auto offset = static_cast<size_t>(second) % kHour;
    hour_ = second - static_cast<Second>(offset);
    return offset;
  }

  Second hour_ = 0;
  std::vector<DemandSecond> sums_ = std::vector<DemandSecond>(kHour);
  std::array<uint64_t, (kHour + 63) / 64> touched_{};
};

}  // namespace slotwise::store
