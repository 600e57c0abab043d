#include "analysis/autoscale_estimate.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/pool_history.h"
#include "base/parallel.h"
#include "store/demand.h"
#include "store/sql.h"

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

Window demand_window(store::Reader& reader) {
  return reader.cached<Window>("demand window", [&] {
    store::Result hours = reader.query("SELECT min(period), max(period) FROM demand_hours");
    hours.next();
    return Window{hours.integer(0), hours.integer(1) + kHour};
  });
}

std::map<std::string, sim::Load, std::less<>> read_loads(store::Reader& reader, Window window,
                                                         const std::vector<PoolHistory>& pools) {
  std::map<std::string, sim::Demand, std::less<>> demands;
  std::vector<std::string> ids;
  for (const PoolHistory& pool : pools) {
    for (const ReservationHistory* reservation : pool.reservations) {
      demands.try_emplace(reservation->id, window);
      ids.push_back(reservation->id);
    }
  }
  store::scan_demand(reader, window, store::is_in("reservation_id", ids),
                     [&](const store::DemandHour& hour) {
                       sim::Demand& demand = demands.find(hour.reservation_id)->second;
                       for (const store::DemandSecond& second : hour.seconds) {
                         demand.add(second.second, second.slot_ms);
                       }
                     });
  std::map<std::string, sim::Load, std::less<>> loads;
  for (auto& [id, demand] : demands) loads.try_emplace(id, std::move(demand));
  return loads;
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

store::AutoscaleByReservation estimate_day(const Selection& selection, Second day,
                                           const ProjectOptions& options,
                                           const std::set<std::string>& fluid_ids) {
  const Window replayed{std::max<Second>(0, day - kWarmUp), day + kDay};
  const WindowsByReservation unrecorded = unrecorded_time(selection.capacity(), {day, day + kDay});
  std::vector<PoolHistory> pools =
      pool_histories(selection.capacity(), replayed, options, fluid_ids);
  std::erase_if(pools, [&](const PoolHistory& pool) {
    return std::ranges::none_of(pool.reservations, [&](const ReservationHistory* reservation) {
      return unrecorded.contains(reservation->id);
    });
  });
  store::AutoscaleByReservation spans;
  if (pools.empty()) return spans;

  const auto loads = read_loads(selection.reader(), replayed, pools);
  for (const PoolHistory& pool : pools) {
    std::vector<const sim::Load*> members;
    members.reserve(pool.reservations.size());
    for (const ReservationHistory* member : pool.reservations) {
      members.push_back(&loads.at(member->id));
    }
    const auto outcomes = sim::replay(members, pool.stretches, sim::Replay::levels);
    for (size_t place = 0; place < members.size(); ++place) {
      const auto wanted = unrecorded.find(pool.reservations[place]->id);
      if (wanted == unrecorded.end()) continue;
      for (const sim::Stretch& stretch : pool.stretches) {
        if (!stretch.settings->reservations[place].exists) continue;
        for (const Window window : wanted->second.clip(stretch.window)) {
          append_within(spans[wanted->first], outcomes[place].levels, window);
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

}  // namespace

store::AutoscaleByReservation estimate_autoscale(const Selection& selection) {
  store::AutoscaleByReservation spans;
  WindowSet unrecorded;
  for (const auto& [id, windows] : unrecorded_time(selection.capacity(), selection.window)) {
    unrecorded.add(windows);
  }
  if (unrecorded.empty()) return spans;

  const ProjectOptions options(selection.capacity(), selection.request().config);
  const std::set<std::string> fluid_ids = options.fluid_reservation_ids();
  const Window busy = demand_window(selection.reader());
  const Window days = unrecorded.hull().clip({busy.from, busy.to + kWarmUp}).outer(kDay);

  std::vector<const store::AutoscaleByReservation*> by_day(days.seconds() / kDay);
  run_in_parallel(by_day.size(), [&](size_t index) {
    const Second day = days.from + static_cast<Second>(index) * kDay;
    by_day[index] = &selection.reader().cached<store::AutoscaleByReservation>(
        fmt::format("autoscale estimate {} {}", day, options.fingerprint()),
        [&] { return estimate_day(selection, day, options, fluid_ids); });
  });
  std::map<std::string_view, std::vector<const std::vector<AutoscaleSpan>*>> pieces;
  for (const auto* of_day : by_day) {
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
