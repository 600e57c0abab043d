#include "analysis/autoscale_estimate.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "analysis/level_replay.h"
#include "base/parallel.h"
#include "store/packed_demand.h"

namespace slotwise::analysis {
namespace {

constexpr Second kWarmUp = kHour;

using WindowsByReservation = std::map<std::string, WindowSet, std::less<>>;

// When each reservation could autoscale and nothing records whether it did.
WindowsByReservation unrecorded_time(const CapacityHistory& capacity, Window window) {
  WindowsByReservation unrecorded;
  for (const ReservationHistory& reservation : capacity.reservations) {
    for (const SettingSpan& span : reservation.spans) {
      const Window within = span.window.clip(window);
      if (within.empty() || span.settings.most_autoscaled_slots() == 0) continue;
      for (const Window gap : reservation.autoscale_recorded.gaps(within)) {
        unrecorded[reservation.id].add(gap);
      }
    }
  }
  return unrecorded;
}

void append_within(std::vector<AutoscaleSpan>& kept, const std::vector<AutoscaleSpan>& levels,
                   Window window) {
  const auto first = std::ranges::partition_point(
      levels, [&](const AutoscaleSpan& span) { return span.window.to <= window.from; });
  const auto last = std::ranges::partition_point(
      levels, [&](const AutoscaleSpan& span) { return span.window.from < window.to; });
  if (first >= last) return;
  const auto added = kept.insert(kept.end(), first, last);
  added->window = added->window.clip(window);
  kept.back().window = kept.back().window.clip(window);
}

store::AutoscaleByReservation estimate_day(const Selection& selection,
                                           const store::PackedDemand& demand, Second day,
                                           const ProjectOptions& options) {
  const Window replayed{std::max<Second>(0, day - kWarmUp), day + kDay};
  const WindowsByReservation unrecorded = unrecorded_time(selection.capacity(), {day, day + kDay});
  std::vector<PoolHistory> pools =
      pool_histories(selection.capacity(), replayed, options, options.fluid_reservation_ids());
  std::erase_if(pools, [&](const PoolHistory& pool) {
    return std::ranges::none_of(pool.reservations, [&](const ReservationHistory* reservation) {
      return unrecorded.contains(reservation->id);
    });
  });
  store::AutoscaleByReservation spans;
  if (pools.empty()) return spans;

  std::vector<LevelReplay> replays(pools.begin(), pools.end());
  demand.scan(replayed, [&](const store::DemandHour& hour) {
    for (LevelReplay& replay : replays) replay.add(hour);
  });
  for (size_t index = 0; index < pools.size(); ++index) {
    const PoolHistory& pool = pools[index];
    const auto levels = std::move(replays[index]).finish();
    for (size_t place = 0; place < levels.size(); ++place) {
      const auto wanted = unrecorded.find(pool.reservations[place]->id);
      if (wanted == unrecorded.end()) continue;
      for (const sim::Stretch& stretch : pool.stretches) {
        if (!stretch.settings->reservations[place].exists) continue;
        for (const Window window : wanted->second.clip(stretch.window)) {
          append_within(spans[wanted->first], levels[place], window);
        }
      }
    }
  }
  // A reservation that changed edition has spans from two pools.
  for (auto& [id, levels] : spans) {
    if (pools.size() > 1) std::ranges::sort(levels, {}, &AutoscaleSpan::window);
  }
  return spans;
}

using DayEstimates = std::vector<const store::AutoscaleByReservation*>;

// A day that is not cached fetches the demand of the days after it too.
DayEstimates estimate_days(const Selection& selection, Window days) {
  const ProjectOptions options(selection.capacity(), selection.request().config);
  std::optional<store::PackedDemand> demand;
  DayEstimates estimates;
  for (Second day = days.from; day < days.to; day += kDay) {
    estimates.push_back(&selection.reader().cached<store::AutoscaleByReservation>(
        fmt::format("autoscale estimate {} {}", day, options.fingerprint()), [&] {
          if (!demand) {
            demand.emplace(selection.reader(), WindowSet({day - kWarmUp, days.to}),
                           "reservation_id IS NOT NULL");
          }
          return estimate_day(selection, *demand, day, options);
        }));
  }
  return estimates;
}

// The days of `window` on which slots may be held, in runs. A hold can last past midnight.
std::vector<Window> days_to_estimate(store::Reader& reader, Window window) {
  auto pieces = reader.cached<std::vector<Window>>(
      "demand pieces", [&] { return store::demand_pieces(reader, kAllTime); });
  for (size_t index = 0; index < pieces.size(); ++index) {
    Window& piece = pieces[index];
    if (index + 1 == pieces.size() || pieces[index + 1].from > piece.to) piece.to += kDay;
    piece = piece.clip(window.outer(kDay));
  }
  std::erase_if(pieces, [](Window piece) { return piece.empty(); });
  return pieces;
}

}  // namespace

store::AutoscaleByReservation estimate_autoscale(const Selection& selection) {
  store::AutoscaleByReservation spans;
  WindowSet unrecorded;
  for (const auto& [id, windows] : unrecorded_time(selection.capacity(), selection.window)) {
    unrecorded.add(windows);
  }
  if (unrecorded.empty()) return spans;

  const std::vector<Window> runs = days_to_estimate(selection.reader(), unrecorded.hull());
  std::vector<DayEstimates> by_run(runs.size());
  run_in_parallel(runs.size(),
                  [&](size_t index) { by_run[index] = estimate_days(selection, runs[index]); });
  std::map<std::string_view, std::vector<const std::vector<AutoscaleSpan>*>> pieces;
  for (const auto* of_day : by_run | std::views::join) {
    for (const auto& [id, levels] : *of_day) pieces[id].push_back(&levels);
  }
  for (const auto& [id, of_days] : pieces) {
    size_t count = 0;
    for (const auto* levels : of_days) count += levels->size();
    std::vector<AutoscaleSpan> joined;
    joined.reserve(count);
    for (const auto* levels : of_days) append_within(joined, *levels, selection.window);
    if (!joined.empty()) spans.emplace(id, std::move(joined));
  }
  return spans;
}

}  // namespace slotwise::analysis
