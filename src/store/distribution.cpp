#include "store/distribution.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "model/varint.h"

namespace slotwise::store {
namespace {

constexpr size_t kMostExactLevels = 1024;

// Bands are 256 slot-ms wide up to 131 slots, and from there 256 to each doubling.
size_t band_of(int64_t slot_ms) {
  const auto level = static_cast<uint64_t>(slot_ms);
  const int shift = std::max(8, std::bit_width(level) - 9);
  return (static_cast<size_t>(shift - 8) << 8) + (level >> shift);
}

}  // namespace

// A run of equal seconds takes one entry. No branch, because its end is hard to predict.
void Distribution::add(std::span<const DemandSecond> seconds) {
  std::array<Level, kHour + 1> runs;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  size_t ended = 0;
  Level run{0, 0};
  for (const DemandSecond& second : seconds) {
    const bool goes_on = second.slot_ms == run.slot_ms;
    runs.at(ended) = run;
    ended += !goes_on && run.slot_ms > 0 ? 1 : 0;
    run = {second.slot_ms, goes_on ? run.seconds + 1 : 1};
  }
  levels_.append_range(std::span(runs).first(ended));
  if (run.slot_ms > 0) levels_.push_back(run);
}

void Distribution::add_packed(std::string_view packed) {
  int64_t slot_ms = 0;
  for (VarintReader reader(packed); !reader.done();) {
    slot_ms += reader.number();
    levels_.emplace_back(slot_ms, reader.number());
  }
}

std::vector<Distribution::Level> Distribution::distinct_levels() const {
  // Most days have too many, which a bit for each level's hash shows sooner than a map.
  constexpr int kHashBits = 14;
  std::array<bool, 1 << kHashBits> has_hash{};
  for (const Level& level : levels_) {
    has_hash[static_cast<uint64_t>(level.slot_ms) * 0x9e3779b97f4a7c15 >> (64 - kHashBits)] = true;
  }
  if (std::cmp_greater(std::ranges::count(has_hash, true), kMostExactLevels)) return {};

  ankerl::unordered_dense::map<int64_t, int64_t> seconds_at;
  for (const Level& level : levels_) {
    seconds_at[level.slot_ms] += level.seconds;
    if (seconds_at.size() > kMostExactLevels) return {};
  }
  std::vector<Level> distinct;
  for (const auto& [slot_ms, seconds] : seconds_at) distinct.push_back({slot_ms, seconds});
  std::ranges::sort(distinct, {}, &Level::slot_ms);
  return distinct;
}

// Each band's seconds, at its highest level.
std::vector<Distribution::Level> Distribution::bands() const {
  std::vector<Level> all(1);
  for (const Level& level : levels_) {
    const size_t index = band_of(level.slot_ms);
    if (index >= all.size()) all.resize(index + 1);
    Level& band = all[index];
    band = {std::max(band.slot_ms, level.slot_ms), band.seconds + level.seconds};
  }
  return all;
}

int64_t Distribution::peak_slot_ms() const {
  return levels_.empty() ? 0 : std::ranges::max(levels_, {}, &Level::slot_ms).slot_ms;
}

std::string Distribution::pack() const {
  std::vector<Level> ordered = distinct_levels();
  if (ordered.empty()) ordered = bands();
  VarintWriter packed;
  int64_t previous_slot_ms = 0;
  for (const Level& level : ordered) {
    if (level.seconds == 0) continue;
    packed.put(level.slot_ms - previous_slot_ms);
    packed.put(level.seconds);
    previous_slot_ms = level.slot_ms;
  }
  return std::string(packed.bytes());
}

std::vector<int64_t> Distribution::percentiles(const std::vector<int>& percents,
                                               int64_t total_seconds) const {
  // The first level at which `rank` seconds have been counted; `rank` becomes the rank within it.
  const auto find = [](const std::vector<Level>& ordered, int64_t& rank) {
    size_t index = 0;
    for (; index + 1 < ordered.size() && rank > ordered[index].seconds; ++index) {
      rank -= ordered[index].seconds;
    }
    return index;
  };

  const std::vector<Level> by_band = bands();
  int64_t idle_seconds = total_seconds;
  for (const Level& band : by_band) idle_seconds -= band.seconds;
  std::vector<int64_t> found;
  for (const int percent : percents) {
    int64_t rank = (percent * total_seconds + 99) / 100 - idle_seconds;
    if (rank <= 0 || levels_.empty()) {
      found.push_back(0);
      continue;
    }
    const size_t band = find(by_band, rank);
    std::vector<Level> within;
    std::ranges::copy_if(levels_, std::back_inserter(within),
                         [&](const Level& level) { return band_of(level.slot_ms) == band; });
    std::ranges::sort(within, {}, &Level::slot_ms);
    found.push_back(within[find(within, rank)].slot_ms);
  }
  return found;
}

}  // namespace slotwise::store
