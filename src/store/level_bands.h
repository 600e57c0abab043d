#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace slotwise::store {

// How many seconds were spent at one level of use.
struct Level {
  int64_t slot_ms;
  int64_t seconds;
};

// Sums seconds in bands of levels, which are 256 slot-ms wide up to 131 slots, and from there 256
// to each doubling.
struct LevelBands {
  std::vector<Level> all;  // each band's seconds, at its highest level

  static size_t band_of(int64_t slot_ms) {
    const auto level = static_cast<uint64_t>(slot_ms);
    const int shift = std::max(8, std::bit_width(level) - 9);
    return (static_cast<size_t>(shift - 8) << 8) + (level >> shift);
  }

  // Then they are in one band.
  static bool are_alike(int64_t slot_ms, int64_t other_slot_ms) {
    return (slot_ms ^ other_slot_ms) >> 8 == 0;
  }

  void add(Level level) {
    const size_t index = band_of(level.slot_ms);
    if (index >= all.size()) [[unlikely]]
      all.resize(index + 1);
    all[index].slot_ms = std::max(all[index].slot_ms, level.slot_ms);
    all[index].seconds += level.seconds;
  }
};

}  // namespace slotwise::store
