#include "model/capacity_seconds.h"

#include <algorithm>

#include "model/varint.h"

namespace slotwise {

// A run is its first second, its length, then each member: 0 for null, else its zigzag plus 1.
std::string pack_capacity_seconds(std::vector<CapacitySecond> seconds) {
  std::ranges::stable_sort(seconds, {}, &CapacitySecond::second_of_minute);
  const auto repeats = std::ranges::unique(seconds, {}, &CapacitySecond::second_of_minute);
  seconds.erase(repeats.begin(), repeats.end());

  VarintWriter packed;
  for (auto first = seconds.begin(); first != seconds.end();) {
    auto last = first;
    for (CapacitySecond expected = *first; last != seconds.end() && *last == expected; ++last) {
      ++expected.second_of_minute;
    }
    packed.put(first->second_of_minute);
    packed.put(last - first);
    for (const auto member : kCapacitySecondSlots) {
      const auto& value = *first.*member;
      packed.put(value ? zigzag(*value) + 1 : 0);
    }
    first = last;
  }
  return std::string(packed.bytes());
}

std::vector<CapacityRun> unpack_capacity_runs(std::string_view packed) {
  constexpr uint64_t kSecondsInMinute = 60;
  std::vector<CapacityRun> runs;
  for (VarintReader reader(packed); !reader.done();) {
    const uint64_t start = reader.bits() % kSecondsInMinute;
    CapacityRun run{{static_cast<int>(start)},
                    static_cast<int>(std::min(reader.bits(), kSecondsInMinute - start))};
    for (const auto member : kCapacitySecondSlots) {
      if (const uint64_t value = reader.bits()) run.first.*member = unzigzag(value - 1);
    }
    runs.push_back(run);
  }
  return runs;
}

std::vector<CapacitySecond> unpack_capacity_seconds(std::string_view packed) {
  std::vector<CapacitySecond> seconds;
  for (auto [second, left] : unpack_capacity_runs(packed)) {
    for (; left > 0; --left, ++second.second_of_minute) seconds.push_back(second);
  }
  return seconds;
}

}  // namespace slotwise
