#include "analysis/ceiling.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "store/packed_demand.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

using WindowsByReservation = std::map<std::string, WindowSet, std::less<>>;
using HourOfUse = std::map<std::string, std::vector<int64_t>, std::less<>>;  // slot-ms by second

bool is_at(int64_t slot_ms, int64_t ceiling_slot_ms) {
  return static_cast<double>(slot_ms) > kAtCeiling * static_cast<double>(ceiling_slot_ms);
}

// Only an hour whose peak nears a reservation's own slots can reach its ceiling.
WindowSet busy_hours(const Selection& selection) {
  std::string limits;
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    std::optional<int64_t> lowest;
    for (const SettingSpan& span : reservation.spans) {
      if (span.window.clip(selection.window).empty()) continue;
      lowest = std::min(lowest.value_or(INT64_MAX), span.settings.own_ceiling());
    }
    if (!lowest) continue;
    limits +=
        fmt::format(" WHEN {} THEN {}", store::quoted(reservation.id),
                    static_cast<int64_t>(static_cast<double>(*lowest) * 1000 * kAtCeiling) - 1);
  }
  WindowSet hours;
  if (limits.empty()) return hours;
  store::Result rows = selection.reader().query(fmt::format(
      "SELECT period FROM demand_hours WHERE {} AND peak_slot_ms > CASE reservation_id{} END",
      store::seconds_in("period", selection.window.outer(kHour)), limits));
  while (rows.next()) hours.add({rows.integer(0), rows.integer(0) + kHour});
  return hours;
}

// With no commitment on record, use this far above all known slots shows that the pool has others.
constexpr double kBeyondKnownSlots = 1.2;

struct Member {
  const ReservationHistory* reservation;
  const ReservationSettings* settings;
  const int64_t* slot_ms;  // by second of the hour; null when idle
};

void mark_pool(const std::vector<Member>& members, std::optional<int64_t> committed_slots,
               Window stretch, WindowsByReservation& at_ceiling) {
  int64_t baselines = 0;
  for (const Member& member : members) baselines += member.settings->slot_capacity;
  const int64_t pool_slot_ms = std::max(baselines, committed_slots.value_or(0)) * 1000;

  for (const Member& member : members) {
    if (member.slot_ms == nullptr) continue;
    const ReservationSettings& own = *member.settings;
    WindowSet* marked = nullptr;
    for (Second second = stretch.from; second < stretch.to; ++second) {
      const int64_t used = member.slot_ms[second % kHour];
      int64_t ceiling = own.own_ceiling() * 1000;
      if (!is_at(used, ceiling)) continue;
      if (own.borrows()) {
        int64_t idle = pool_slot_ms - own.slot_capacity * 1000;
        for (const Member& other : members) {
          if (&other == &member || other.slot_ms == nullptr) continue;
          // A borrower takes idle slots before it autoscales.
          const int64_t wanted = other.slot_ms[second % kHour];
          idle -= other.settings->borrows()
                      ? wanted
                      : std::min(wanted, other.settings->slot_capacity * 1000);
        }
        ceiling += std::max<int64_t>(0, idle);
        if (!own.scaling_mode.empty()) {
          ceiling = std::min(ceiling, own.max_slots * 1000);
        } else if (!committed_slots &&
                   static_cast<double>(used) > kBeyondKnownSlots * static_cast<double>(ceiling)) {
          continue;
        }
      }
      if (!is_at(used, ceiling)) continue;
      if (marked == nullptr) marked = &at_ceiling[member.reservation->id];
      marked->add({second, second + 1});
    }
  }
}

void mark_hour(const CapacityHistory& capacity, Window hour, const HourOfUse& use,
               WindowsByReservation& at_ceiling) {
  for (const Window stretch : capacity.steady_stretches(hour)) {
    std::map<Pool, std::vector<Member>> pools;
    for (const ReservationHistory& reservation : capacity.reservations) {
      const ReservationSettings* settings = reservation.settings_at(stretch.from);
      if (settings == nullptr) continue;
      const auto used = use.find(reservation.id);
      pools[reservation.pool(*settings)].push_back(
          {&reservation, settings, used == use.end() ? nullptr : used->second.data()});
    }
    for (const auto& [pool, members] : pools) {
      std::optional<int64_t> committed_slots;
      if (!capacity.commitments.empty())
        committed_slots = capacity.committed_slots(pool, stretch.from);
      mark_pool(members, committed_slots, stretch, at_ceiling);
    }
  }
}

}  // namespace

WindowsByReservation time_at_ceiling(const Selection& selection) {
  WindowsByReservation at_ceiling;
  const WindowSet hours = busy_hours(selection).clip(selection.window);
  if (hours.empty()) return at_ceiling;

  const CapacityHistory& capacity = selection.capacity();
  Window current;
  HourOfUse use;
  const auto finish_hour = [&] {
    if (!use.empty()) mark_hour(capacity, current.clip(selection.window), use, at_ceiling);
    use.clear();
  };
  store::scan_demand(selection.reader(), hours, "reservation_id IS NOT NULL",
                     [&](const store::DemandHour& hour) {
                       if (hour.hour != current.from) finish_hour();
                       current = {hour.hour, hour.hour + kHour};

                       std::vector<int64_t>& slot_ms = use[std::string(hour.reservation_id)];
                       slot_ms.resize(kHour);
                       for (const store::DemandSecond& demand : hour.seconds) {
                         slot_ms[demand.second % kHour] += demand.slot_ms;
                       }
                     });
  finish_hour();
  return at_ceiling;
}

}  // namespace slotwise::analysis
