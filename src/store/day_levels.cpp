#include "store/day_levels.h"

#include <ankerl/unordered_dense.h>

#include <ranges>
#include <utility>

#include "model/varint.h"

namespace slotwise::store {
namespace {

constexpr size_t kMostExactLevels = 1024;
constexpr size_t kMostHashes = kMostExactLevels + 1;  // zero has one too
constexpr size_t kUsualSeconds = 16384;               // until there are that many

}  // namespace

[[gnu::flatten]] void DayLevels::add(std::span<const DemandSecond> seconds) {
  for (auto next = seconds.begin(); next != seconds.end();) {
    const int64_t first_slot_ms = next->slot_ms;
    Level run{0, 0};
    for (; next != seconds.end() && LevelBands::are_alike(next->slot_ms, first_slot_ms); ++next) {
      run = {std::max(run.slot_ms, next->slot_ms), run.seconds + (next->slot_ms > 0 ? 1 : 0)};
    }
    bands_.add(run);
  }
  if (hashes_ > kMostHashes) return;
  size_t hashes = hashes_;
  for (const DemandSecond& second : seconds) {
    const uint64_t hash = static_cast<uint64_t>(second.slot_ms) * 0x9e3779b97f4a7c15;
    hashes += std::exchange(has_hash_[hash >> (64 - kHashBits)], true) ? 0 : 1;
  }
  hashes_ = hashes;
  each_slot_ms_.reserve(kUsualSeconds);
  each_slot_ms_.append_range(seconds | std::views::transform(&DemandSecond::slot_ms));
}

std::vector<Level> DayLevels::exact_levels() const {
  if (hashes_ > kMostHashes) return {};
  ankerl::unordered_dense::map<int64_t, int64_t> seconds_at(hashes_);
  for (const int64_t slot_ms : each_slot_ms_) ++seconds_at[slot_ms];
  seconds_at.erase(0);
  if (seconds_at.size() > kMostExactLevels) return {};
  std::vector<Level> levels;
  for (const auto& [slot_ms, seconds] : seconds_at) levels.push_back({slot_ms, seconds});
  std::ranges::sort(levels, {}, &Level::slot_ms);
  return levels;
}

std::string DayLevels::pack() const {
  const std::vector<Level> exact = exact_levels();
  VarintWriter packed;
  int64_t previous_slot_ms = 0;
  for (const Level& level : exact.empty() ? bands_.all : exact) {
    if (level.seconds == 0) continue;
    packed.put(level.slot_ms - previous_slot_ms);
    packed.put(level.seconds);
    previous_slot_ms = level.slot_ms;
  }
  return std::string(packed.bytes());
}

}  // namespace slotwise::store
