#include "planner/history_replay.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/autoscale.h"
#include "analysis/pool_history.h"
#include "base/text.h"
#include "cost/held_capacity.h"
#include "cost/spend.h"

namespace slotwise::planner {
namespace {

void add_edges(std::vector<Second>& times, const WindowSet& windows) {
  for (const Window window : windows) times.insert(times.end(), {window.from, window.to});
}

// So that each stretch lies wholly inside or outside covered time, and recorded autoscaling.
// Spend-based commitments settle by the hour.
std::vector<sim::Stretch> cut_stretches(const analysis::PoolHistory& pool, const WindowSet& covered,
                                        const cost::Prices& prices) {
  std::vector<Second> times;
  for (const cost::SpendCommitment& commitment : prices.spend_commitments()) {
    const Window hours = commitment.window.clip(covered.hull()).outer(kHour);
    for (Second hour = hours.from; hour <= hours.to; hour += kHour) times.push_back(hour);
  }
  add_edges(times, covered);
  for (const ReservationHistory* member : pool.reservations) {
    add_edges(times, member->autoscale_recorded);
  }
  std::vector<sim::Stretch> stretches = sim::cut_at(pool.stretches, times);
  std::erase_if(stretches, [&](const sim::Stretch& stretch) {
    return stretch.window.clip(covered.hull()).empty();
  });
  return stretches;
}

std::vector<sim::Stretch> stretches_before(const analysis::PoolHistory& pool, Second start) {
  std::vector<sim::Stretch> stretches = sim::cut_at(pool.stretches, {start});
  std::erase_if(stretches, [&](const sim::Stretch& stretch) { return stretch.window.to > start; });
  return stretches;
}

bool lives_in(const ReservationHistory& reservation, const Pool& pool, Window window) {
  return std::ranges::any_of(reservation.spans, [&](const SettingSpan& span) {
    return !span.window.clip(window).empty() && reservation.pool(span.settings) == pool;
  });
}

void add_costs(HistoryReplay& replays, const cost::Stretch& held) {
  for (const cost::Holding& holding : held.holdings) {
    ReservationReplay& replay = replays[holding.id()];
    replay.covered_seconds += held.window.seconds();
    replay.cost += held.baseline(holding).cost + held.autoscale(holding).cost;
    for (const cost::CommittedPlan& plan : held.plans) {
      replay.cost += held.commitment(holding, plan).cost;
    }
    if (holding.settings == nullptr) continue;
    replay.baseline_slot_seconds += holding.settings->slot_capacity * held.window.seconds();
  }
}

// As the bill does, but for covered time alone. Unspent fees belong to no reservation.
void settle(const analysis::Selection& selection, const cost::Prices& prices,
            const std::string& location, const std::vector<cost::Stretch>& stretches,
            HistoryReplay& replays) {
  for (const Window window : selection.covered(location)) {
    cost::HeldCapacity held;
    std::ranges::copy_if(
        stretches, std::back_inserter(held.stretches),
        [&](const cost::Stretch& one) { return window.contains(one.window.from); });
    cost::apply_spend_commitments(prices, window, analysis::Buckets::whole(window), held);
    for (const cost::Stretch& stretch : held.stretches) add_costs(replays, stretch);
    for (const auto& [line, amount] : held.unspent_fees.lines) {
      if (line.pool.location != location) continue;
      ReservationReplay& unassigned = replays[line.reservation_id];
      unassigned.covered_seconds += window.seconds();
      unassigned.cost += amount.cost;
    }
  }
}

// The mean over a quarter of an hour is much cheaper to read, and exact unless a cut splits it.
analysis::Autoscale read_charged(const analysis::Selection& selection,
                                 const std::vector<analysis::PoolHistory>& pools) {
  bool whole_quarters = true;
  for (const analysis::PoolHistory& pool : pools) {
    for (const ReservationHistory* member : pool.reservations) {
      std::vector<Second> edges;
      add_edges(edges, member->autoscale_recorded.intersect(selection.covered(pool.pool.location)));
      for (const Second edge : edges) {
        whole_quarters &= edge % kQuarterHour == 0 || edge == selection.window.from ||
                          edge == selection.window.to;
      }
    }
  }
  return {store::recorded_autoscale(
      selection.reader(), selection.window,
      whole_quarters ? store::Resolution::quarter_hour : store::Resolution::second)};
}

}  // namespace

Backtest& Backtest::operator+=(const Backtest& other) {
  simulated += other.simulated;
  charged += other.charged;
  seconds += other.seconds;
  return *this;
}

Value Backtest::error() const { return ratio(simulated - charged, charged); }

HistoryReplay replay_history(const analysis::Selection& selection, const cost::Prices& prices,
                             const CapacityHistory& capacity,
                             const std::set<std::string>& fluid_ids, const LoadOf& load_of,
                             const LoadOf& warm_up_load_of, bool with_backtest) {
  const analysis::ProjectOptions options(selection.capacity(), selection.request().config);
  const Window warmed{std::max<Second>(0, selection.window.from - kWarmUp), selection.window.to};
  const auto pools = analysis::pool_histories(capacity, warmed, options, fluid_ids);
  const analysis::Autoscale charged =
      with_backtest ? read_charged(selection, pools) : analysis::Autoscale();
  HistoryReplay replays;
  std::map<std::string, std::vector<cost::Stretch>> held_by_location;
  for (const analysis::PoolHistory& pool : pools) {
    selection.request().progress("Replaying", std::nullopt);
    std::vector<const sim::Load*> loads;
    sim::WarmUp warm_up;
    for (const ReservationHistory* member : pool.reservations) {
      loads.push_back(&load_of(member->id));
      warm_up.loads.push_back(&warm_up_load_of(member->id));
      if (!lives_in(*member, pool.pool, selection.window)) continue;
      replays[member->id].without_settings_ms = loads.back()->demand().total_ms();
    }
    const WindowSet covered = selection.covered(pool.pool.location);
    const std::vector<sim::Stretch> stretches = cut_stretches(pool, covered, prices);
    if (stretches.empty()) continue;
    std::vector<cost::Stretch> held(stretches.size());
    std::ranges::transform(stretches, held.begin(), [&](const sim::Stretch& stretch) {
      return cost::stretches_in(stretch.window, capacity, {}, prices)[pool.pool];
    });

    const cost::Money slot_second =
        cost::Money::of(prices.slot_hour(pool.pool.location, pool.pool.edition)) * (1.0 / kHour);
    warm_up.stretches = stretches_before(pool, stretches.front().window.from);
    const std::vector<sim::Outcome> outcomes =
        sim::replay(loads, stretches, sim::Replay::full, warm_up);
    for (size_t place = 0; place < loads.size(); ++place) {
      const ReservationHistory& reservation = *pool.reservations[place];
      if (!lives_in(reservation, pool.pool, selection.window)) continue;
      const sim::Outcome& outcome = outcomes[place];
      ReservationReplay& replay = replays[reservation.id];
      sim::Usage usage = outcome.overtime;
      for (size_t i = 0; i < stretches.size(); ++i) {
        const Window window = stretches[i].window;
        if (!stretches[i].settings->reservations[place].exists) continue;
        usage += outcome.by_stretch[i];
        const auto scaled = static_cast<double>(outcome.by_stretch[i].autoscale_slot_seconds);
        if (!covered.contains(window.from)) {
          replay.cost += slot_second * scaled;
          continue;
        }
        std::ranges::find(held[i].holdings, &reservation, &cost::Holding::reservation)
            ->autoscale_slot_seconds = scaled;
        if (reservation.autoscale_recorded.contains(window.from)) {
          replay.backtest +=
              {scaled, charged.slot_seconds(reservation.id, window), window.seconds()};
        }
      }
      replay.usage += usage;
      replay.unserved_ms += outcome.unserved_ms;
      replay.without_settings_ms -= replay.usage.used_ms + replay.unserved_ms;
      replay.cost += slot_second * static_cast<double>(outcome.overtime.autoscale_slot_seconds);
      // A reservation that changed edition is in two pools. The worse one speaks for it.
      if (!outcome.delays.known ||
          (replay.delays.known && outcome.delays.max_seconds > replay.delays.max_seconds)) {
        replay.delays = outcome.delays;
      }
    }
    std::ranges::move(held, std::back_inserter(held_by_location[pool.pool.location]));
  }
  for (const auto& [location, held] : held_by_location)
    settle(selection, prices, location, held, replays);
  return replays;
}

const std::map<std::string, Backtest>& backtests(const analysis::Selection& selection,
                                                 const cost::Prices& prices,
                                                 const Workload& workload) {
  const CapacityHistory& capacity = selection.capacity();
  const analysis::ProjectOptions options(capacity, selection.request().config);
  const std::string key = fmt::format("backtests {} {} {}", selection.window.from,
                                      selection.window.to, options.fingerprint());
  return selection.reader().cached<std::map<std::string, Backtest>>(key, [&] {
    std::map<std::string, Backtest> by_id;
    if (std::ranges::none_of(capacity.reservations, [&](const ReservationHistory& reservation) {
          return reservation.autoscale_recorded.seconds_in(selection.window) > 0;
        })) {
      return by_id;
    }
    for (const auto& [id, replay] :
         replay_history(selection, prices, capacity, options.fluid_reservation_ids(),
                        std::bind_front(&Workload::load, &workload),
                        std::bind_front(&Workload::load, workload.warm_up.get()), true)) {
      by_id[id] = replay.backtest;
    }
    return by_id;
  });
}

}  // namespace slotwise::planner
