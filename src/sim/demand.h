#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/time.h"

namespace slotwise::sim {

// One reservation's demand in each second of a window. Idle minutes take almost no space.
class Demand {
 public:
  struct Minute {
    uint64_t busy = 0;  // a bit for each second with demand
    int64_t total_ms = 0;
    std::array<int32_t, kMinute> slot_ms{};
    std::array<uint8_t, kMinute> projects{};  // with a running job; 0 if unknown
  };

  explicit Demand(Window window = {});

  // The second must lie in the window. Throws Error above kMostSlots.
  void add(Second second, int64_t slot_ms);
  void count_project(Second second);
  void sort();  // lays the minutes out in time order, which replays read much faster

  // Of the minute that holds `second`. There is no demand outside the window.
  const Minute& minute(Second second) const {
    return minute_peak_ms(second) > 0 ? minutes_[indexes_[place(second)]] : kIdle;
  }
  int32_t minute_peak_ms(Second second) const {
    return place(second) < peaks_ms_.size() ? peaks_ms_[place(second)] : 0;
  }
  int32_t slot_ms(Second second) const { return minute(second).slot_ms[second % kMinute]; }

  // `marks` has an element for each minute from `from`.
  void mark_minutes_above(int64_t slot_ms, Second from, std::span<uint8_t> marks) const;

  Window window() const { return window_; }
  int64_t peak_ms() const { return peak_ms_; }
  int64_t total_ms() const { return total_ms_; }
  int64_t busy_minutes() const { return std::ssize(minutes_); }

 private:
  static const Minute kIdle;

  size_t place(Second second) const { return static_cast<uint64_t>(second) / kMinute - first_; }

  Window window_;
  size_t first_ = 0;  // minutes since 1970
  std::vector<int32_t> peaks_ms_;
  std::vector<uint32_t> indexes_;  // into minutes_, where the peak is above 0
  std::vector<Minute> minutes_;
  int64_t peak_ms_ = 0;
  int64_t total_ms_ = 0;
};

// Calls visit(Window) for each minute of `window`, clipped to it.
template <typename Visit>
void for_each_minute(Window window, Visit visit) {
  while (!window.empty()) {
    const Second end = std::min(window.to, floor_to(window.from, kMinute) + kMinute);
    visit(Window{window.from, end});
    window.from = end;
  }
}

}  // namespace slotwise::sim
