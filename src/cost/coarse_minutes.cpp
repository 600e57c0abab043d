#include "cost/coarse_minutes.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "analysis/load.h"
#include "sim/autoscaler.h"
#include "store/reservation_id.h"
#include "store/sql.h"

namespace slotwise::cost {
namespace {

using Levels = std::array<double, kMinute>;

struct CoarseMinute {
  int64_t baseline_slots = 0;
  Levels needed{};
};

using CoarseMinutes = std::map<Second, CoarseMinute>;
using MinutesByReservation = std::map<std::string, CoarseMinutes, std::less<>>;

// Only those within one stretch, since each stretch has been charged its share already.
MinutesByReservation movable_minutes(const std::map<std::string, std::vector<Second>>& coarse,
                                     const HeldCapacity& held) {
  MinutesByReservation movable;
  for (const Stretch& stretch : held.stretches) {
    for (const Holding& holding : stretch.holdings) {
      const auto minutes = coarse.find(holding.id());
      if (minutes == coarse.end() || !stretch.jobs_read) continue;
      for (auto minute = std::ranges::lower_bound(minutes->second, stretch.window.from);
           minute != minutes->second.end() && *minute + kMinute <= stretch.window.to; ++minute) {
        movable[minutes->first][*minute].baseline_slots = holding.settings->slot_capacity;
      }
    }
  }
  return movable;
}

void read_needs(const analysis::Selection& selection, MinutesByReservation& all) {
  analysis::scan_demand(
      selection.unfiltered(), selection.window, [&](const store::DemandHour& hour) {
        const auto minutes = all.find(hour.reservation_id);
        if (minutes == all.end()) return;
        for (const store::DemandSecond& second : hour.seconds) {
          const auto minute = minutes->second.find(floor_to(second.second, kMinute));
          if (minute == minutes->second.end()) continue;
          const int64_t unmet_ms = second.slot_ms - minute->second.baseline_slots * sim::kMsPerSlot;
          minute->second.needed[second.second % kMinute] =
              static_cast<double>(sim::slots_to_serve(std::max<int64_t>(0, unmet_ms)));
        }
      });
}

// Each second gets its need, as far as the charge goes. The rest raises the lowest seconds.
Levels levels_for(Levels needed, double charged) {
  const double all_needed = std::accumulate(needed.begin(), needed.end(), 0.0);
  if (all_needed >= charged) {
    for (double& level : needed) level *= share_of(charged, all_needed);
    return needed;
  }
  Levels falling = needed;
  std::ranges::sort(falling, std::greater());
  double seconds = kMinute;
  for (const double level : falling) {
    if (level <= charged / seconds) break;
    charged -= level;
    --seconds;
  }
  for (double& level : needed) level = std::max(level, charged / seconds);
  return needed;
}

std::vector<AutoscaleSpan> placed(const std::vector<AutoscaleSpan>& spans,
                                  const CoarseMinutes& minutes) {
  std::vector<AutoscaleSpan> result;
  const auto add = [&](Window window, double slots) {
    if (window.empty() || slots == 0) return;
    if (result.empty() || result.back().window.to != window.from || result.back().slots != slots) {
      result.push_back({window, slots});
    }
    result.back().window.to = window.to;
  };
  for (AutoscaleSpan rest : spans) {
    for (auto minute = minutes.lower_bound(rest.window.from);
         minute != minutes.end() && minute->first + kMinute <= rest.window.to; ++minute) {
      add({rest.window.from, minute->first}, rest.slots);
      rest.window.from = minute->first;
      for (const double level : levels_for(minute->second.needed, rest.slots * kMinute)) {
        add({rest.window.from, rest.window.from + 1}, level);
        ++rest.window.from;
      }
    }
    add(rest.window, rest.slots);
  }
  return result;
}

}  // namespace

std::vector<std::string> place_coarse_minutes(const analysis::Selection& selection,
                                              HeldCapacity& held) {
  std::map<std::string, std::vector<Second>> coarse;
  store::Result rows = selection.reader().query(store::sql_file(
      "cost/minutes_without_seconds",
      {{"id", store::kReservationIdSql},
       {"window", store::times_in("period_start", selection.window.outer(kMinute))}}));
  while (rows.next()) coarse[std::string(rows.text(0))].push_back(rows.integer(1));
  if (coarse.empty()) return {};

  MinutesByReservation movable = movable_minutes(coarse, held);
  read_needs(selection, movable);
  std::vector<std::string> ids;
  for (auto& [id, spans] : held.autoscale.spans) {
    if (!coarse.contains(id)) continue;
    ids.push_back(id);
    spans = placed(spans, movable[id]);
  }
  return ids;
}

}  // namespace slotwise::cost
