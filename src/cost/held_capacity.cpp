#include "cost/held_capacity.h"

#include <algorithm>
#include <map>

#include "cost/rounded_seconds.h"
#include "cost/spend.h"
#include "store/coverage.h"

namespace slotwise::cost {
namespace {

Money per_second(std::optional<double> slot_hour) { return Money::of(slot_hour) * (1.0 / kHour); }

// The selection's window, cut so that nothing a Stretch relies on changes within a piece.
std::vector<Window> steady_windows(const analysis::Selection& selection, const Prices& prices,
                                   const analysis::Buckets& buckets) {
  const Window whole = selection.window;
  std::vector<Second> cuts{whole.from, whole.to};
  const auto cut_around = [&](Window window) {
    for (const Second time : {window.from, window.to}) {
      if (whole.contains(time)) cuts.push_back(time);
    }
  };
  std::ranges::for_each(selection.capacity().steady_stretches(whole), cut_around);
  for (size_t bucket = 0; bucket < buckets.size(); ++bucket) cut_around(buckets[bucket]);
  for (const std::string& location : store::coverage(selection.reader()).job_locations()) {
    std::ranges::for_each(selection.covered(location), cut_around);
  }
  for (const SpendCommitment& commitment : prices.spend_commitments()) {
    const Window hours = commitment.window.clip(whole).outer(kHour);
    for (Second hour = hours.from; hour < hours.to; hour += kHour) cut_around({hour, hour + kHour});
  }
  std::ranges::sort(cuts);
  std::vector<Window> windows;
  for (size_t next = 1; next < cuts.size(); ++next) {
    if (cuts[next] > cuts[next - 1]) windows.push_back({cuts[next - 1], cuts[next]});
  }
  return windows;
}

// Commitments cover baselines and nothing else.
void spread_commitments(Stretch& stretch) {
  double baselines = 0;
  for (const Holding& holding : stretch.holdings) baselines += holding.slots;
  const double committed = stretch.committed_slots();
  const double covered = std::min(1.0, share_of(committed, baselines));
  for (Holding& holding : stretch.holdings) {
    holding.committed_slots = holding.slots * covered;
    holding.baseline_slot_seconds =
        (holding.slots - holding.committed_slots) * stretch.window.seconds();
  }
  if (const double spare = committed - baselines; spare > 0) {
    stretch.holdings.push_back({.slots = spare, .committed_slots = spare});
  }
}

// The timeline charges by the minute, so the minute of a deletion belongs to the life that it ends.
Window with_last_minute(Window window, const ReservationHistory& reservation) {
  const Second minute_end = ceil_to(window.to, kMinute);
  const bool deleted = reservation.settings_at(window.to) == nullptr &&
                       reservation.settings_at(minute_end - 1) == nullptr;
  return {window.from, deleted ? minute_end : window.to};
}

}  // namespace

std::map<Pool, Stretch> stretches_in(Window window, const CapacityHistory& capacity,
                                     const analysis::Autoscale& autoscale, const Prices& prices) {
  std::map<Pool, Stretch> pools;
  for (const ReservationHistory& reservation : capacity.reservations) {
    const ReservationSettings* settings = reservation.settings_at(window.from);
    if (settings == nullptr) continue;
    pools[reservation.pool(*settings)].holdings.push_back({
        .reservation = &reservation,
        .settings = settings,
        .slots = settings->baseline_billed ? static_cast<double>(settings->slot_capacity) : 0,
        .autoscale_slot_seconds =
            autoscale.slot_seconds(reservation.id, with_last_minute(window, reservation)),
    });
  }
  for (const CommitmentSpan& commitment : capacity.commitments) {
    if (!commitment.window.contains(window.from)) continue;
    const auto slots = static_cast<double>(commitment.slot_count);
    pools[commitment.pool].plans.push_back({commitment.plan, slots, slots * window.seconds(),
                                            per_second(prices.slot_hour(commitment))});
  }
  for (auto& [pool, stretch] : pools) {
    stretch.pool = pool;
    stretch.window = window;
    stretch.payg_rate = per_second(prices.slot_hour(pool.location, pool.edition));
    spread_commitments(stretch);
  }
  return pools;
}

double Stretch::committed_slots() const {
  double slots = 0;
  for (const CommittedPlan& plan : plans) slots += plan.slots;
  return slots;
}

Money Stretch::committed_rate() const {
  Money rate;
  for (const CommittedPlan& plan : plans) {
    rate += plan.rate * share_of(plan.slots, committed_slots());
  }
  return rate;
}

Amount Stretch::commitment(const Holding& holding, const CommittedPlan& plan) const {
  return Amount::of(plan.slot_seconds * share_of(holding.committed_slots, committed_slots()),
                    plan.rate);
}

Amount Stretch::baseline(const Holding& holding) const {
  return Amount::of(holding.baseline_slot_seconds, payg_rate);
}

Amount Stretch::autoscale(const Holding& holding) const {
  return Amount::of(holding.autoscale_slot_seconds, payg_rate);
}

Line Stretch::line(std::string_view item, const Holding& holding) const {
  return {bucket, item, pool, holding.id()};
}

size_t first_span_after(std::span<const AutoscaleSpan> spans, Second time) {
  const auto end_of = [](const AutoscaleSpan& span) { return span.window.to; };
  return std::ranges::upper_bound(spans, time, {}, end_of) - spans.begin();
}

HeldCapacity read_held_capacity(const analysis::Selection& selection, const Prices& prices,
                                const analysis::Buckets& buckets, store::Resolution resolution) {
  const Window window = selection.window;
  const analysis::Selection whole = selection.unfiltered().over(settled_hours(selection, prices));
  // Means would blur across the window's ends.
  if (whole.window != window) resolution = store::Resolution::second;
  HeldCapacity held{.autoscale = analysis::read_autoscale(whole, resolution)};
  const RoundedSeconds rounded(whole.reader(), whole.window);
  std::map<std::string, WindowSet> covered;
  for (const Window piece : steady_windows(whole, prices, buckets)) {
    for (auto& [pool, stretch] : stretches_in(piece, whole.capacity(), held.autoscale, prices)) {
      const auto [read, is_new] = covered.try_emplace(pool.location);
      if (is_new) read->second = whole.covered(pool.location);
      stretch.jobs_read = read->second.contains(piece.from);
      if (window.contains(piece.from)) stretch.bucket = buckets.index(piece.from);
      rounded.add_to(stretch);
      held.stretches.push_back(std::move(stretch));
    }
  }
  apply_spend_commitments(prices, whole.window, buckets, held);
  std::erase_if(held.stretches,
                [&](const Stretch& stretch) { return !window.contains(stretch.window.from); });
  return held;
}

}  // namespace slotwise::cost
