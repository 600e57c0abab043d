#include "store/distribution.h"

#include <algorithm>
#include <array>

#include "model/varint.h"

namespace slotwise::store {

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

int64_t Distribution::peak_slot_ms() const {
  return levels_.empty() ? 0 : std::ranges::max(levels_, {}, &Level::slot_ms).slot_ms;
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

  LevelBands bands;
  for (const Level& level : levels_) bands.add(level);
  const std::vector<Level>& by_band = bands.all;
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
    std::ranges::copy_if(levels_, std::back_inserter(within), [&](const Level& level) {
      return LevelBands::band_of(level.slot_ms) == band;
    });
    std::ranges::sort(within, {}, &Level::slot_ms);
    found.push_back(within[find(within, rank)].slot_ms);
  }
  return found;
}

}  // namespace slotwise::store
