#include "cost/occupancy.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "model/reservation_id.h"
#include "sim/slot_pool.h"
#include "store/packed_demand.h"

namespace slotwise::cost {
namespace {

using Seconds = std::span<const store::DemandSecond>;

// One reservation in one second in which it wants more than its baseline.
struct Overflow {
  size_t holding = 0;
  size_t second = 0;
  double slots = 0;
  double level = 0;  // autoscaled
  // What it could borrow: `unexplained` is beyond its autoscaled slots too, `optional` within them.
  double unexplained = 0;
  double optional = 0;
  double* needed_autoscale = nullptr;
};

// The pool in one second. Idle slots go first to the use that nothing else can have served.
struct PoolSecond {
  double own = 0;
  double unexplained = 0;
  double optional = 0;
  // The shares of those two that were borrowed, and of the idle slots that were lent.
  double unexplained_served = 0;
  double optional_served = 0;
  double lent_share = 0;

  void lend(double pool_slots) {
    const double idle = left_of(pool_slots, own);
    const double first = std::min(idle, unexplained);
    const double second = std::min(idle - first, optional);
    unexplained_served = share_of(first, unexplained);
    optional_served = share_of(second, optional);
    lent_share = share_of(first + second, idle);
  }
};

double slots_of(const store::DemandSecond& second) {
  return static_cast<double>(second.slot_ms) * (1.0 / sim::kMsPerSlot);
}

// Takes an hour of every reservation's demand at a time, as sharing needs them side by side.
class Meter {
 public:
  Meter(const HeldCapacity& held, Window piece) : held_(held) {
    for (const auto& [id, spans] : held.autoscale.spans) {
      const size_t first = first_span_after(spans, piece.from);
      const size_t last = std::min(spans.size(), first_span_after(spans, piece.to) + 1);
      scaled_[id] = {first, std::span(spans).subspan(first, last - first),
                     std::vector<double>(last - first)};
    }
  }

  void add(const store::DemandHour& demand) {
    if (!is_reserved(demand.reservation_id)) return;
    if (demand.hour != hour_) measure_hour();
    hour_ = demand.hour;
    auto& seconds = demand_[std::string(demand.reservation_id)];
    seconds.insert(seconds.end(), demand.seconds.begin(), demand.seconds.end());
  }

  void finish() {
    measure_hour();
    demand_.clear();
    pool_ = std::vector<PoolSecond>();
    overflows_ = std::vector<Overflow>();
  }

  void add_to(MeasuredCapacity& total) const {
    for (const auto& [stretch, holdings] : occupancy_) {
      for (size_t index = 0; index < holdings.size(); ++index) {
        total.occupancy[stretch][index] += holdings[index];
      }
    }
    for (const auto& [id, scaled] : scaled_) {
      if (scaled.spans.empty()) continue;
      const auto needed = std::span(total.needed_autoscale.at(id)).subspan(scaled.first);
      std::ranges::transform(scaled.needed, needed, needed.begin(), std::plus());
    }
  }

 private:
  // The spans of one reservation's autoscale that touch the piece.
  struct Scaled {
    size_t first = 0;
    std::span<const AutoscaleSpan> spans;
    std::vector<double> needed;
  };

  void measure_hour() {
    const auto& stretches = held_.stretches;
    while (first_open_ < stretches.size() && stretches[first_open_].window.to <= hour_) {
      ++first_open_;
    }
    for (size_t index = first_open_; index < stretches.size(); ++index) {
      const Stretch& stretch = stretches[index];
      window_ = stretch.window.clip({hour_, hour_ + kHour});
      if (window_.empty()) break;
      if (!stretch.jobs_read) continue;
      measure(stretch, occupancy_.try_emplace(index, stretch.holdings.size()).first->second);
    }
    for (auto& [id, seconds] : demand_) seconds.clear();
  }

  Seconds demand_of(const Holding& holding) const {
    const auto found = holding.reservation ? demand_.find(holding.reservation->id) : demand_.end();
    if (found == demand_.end()) return {};
    const auto from = [&](Second time) {
      return std::ranges::lower_bound(found->second, time, {}, &store::DemandSecond::second);
    };
    return {from(window_.from), from(window_.to)};
  }

  void measure(const Stretch& stretch, std::vector<Occupancy>& occupancy) {
    double pool_slots = 0;
    for (const Holding& holding : stretch.holdings) pool_slots += holding.slots;
    shares_ = pool_slots > 0 && stretch.holdings.size() > 1;
    if (shares_) pool_.assign(window_.seconds(), {});
    overflows_.clear();
    for (size_t index = 0; index < stretch.holdings.size(); ++index) {
      fill_baseline(stretch.holdings[index], index, occupancy[index]);
    }
    if (shares_ && !overflows_.empty()) lend_idle_slots(stretch, pool_slots, occupancy);
    for (const Overflow& overflow : overflows_) place(overflow, occupancy[overflow.holding]);
  }

  void fill_baseline(const Holding& holding, size_t index, Occupancy& occupancy) {
    const Seconds seconds = demand_of(holding);
    if (seconds.empty()) return;
    const auto limits = sim::Limits::of({*holding.settings});
    const double borrowable = shares_ && limits.borrows ? limits.cap - limits.baseline : 0;
    Scaled& scaled = scaled_[holding.reservation->id];
    const std::span<const AutoscaleSpan> spans = scaled.spans;
    size_t span = first_span_after(spans, window_.from);
    for (const store::DemandSecond& second : seconds) {
      const size_t at = second.second - window_.from;
      const double own = std::min(slots_of(second), holding.slots);
      occupancy.own += own;
      occupancy.committed += std::min(own, holding.committed_slots);
      if (shares_) pool_[at].own += own;
      if (second.slot_ms <= limits.baseline * sim::kMsPerSlot) continue;

      Overflow overflow{index, at, slots_of(second) - limits.baseline};
      while (span < spans.size() && spans[span].window.to <= second.second) ++span;
      if (span < spans.size() && spans[span].window.from <= second.second) {
        overflow.level = spans[span].slots;
        overflow.needed_autoscale = &scaled.needed[span];
      }
      if (borrowable > 0) {
        overflow.unexplained = std::clamp(overflow.slots - overflow.level, 0.0, borrowable);
        overflow.optional = std::min(overflow.slots, borrowable) - overflow.unexplained;
        pool_[at].unexplained += overflow.unexplained;
        pool_[at].optional += overflow.optional;
      }
      overflows_.push_back(overflow);
    }
  }

  // Every holding lends the same share of its idle slots. Each is first counted as if it had no
  // use of its own, and then put right in the seconds in which it had.
  void lend_idle_slots(const Stretch& stretch, double pool_slots,
                       std::vector<Occupancy>& occupancy) {
    const double committed_share = std::min(1.0, stretch.committed_slots() / pool_slots);
    double lent_shares = 0;
    double lent_committed_shares = 0;
    for (PoolSecond& second : pool_) {
      if (second.unexplained + second.optional == 0) continue;
      second.lend(pool_slots);
      lent_shares += second.lent_share;
      lent_committed_shares += std::min(second.lent_share, committed_share);
    }
    for (size_t index = 0; index < stretch.holdings.size() && lent_shares > 0; ++index) {
      const Holding& holding = stretch.holdings[index];
      if (holding.slots == 0) continue;
      const auto committed = [&](double slots) { return std::min(slots, holding.committed_slots); };
      double not_idle = 0;
      occupancy[index].committed += holding.slots * lent_committed_shares;
      for (const store::DemandSecond& second : demand_of(holding)) {
        const double share = pool_[second.second - window_.from].lent_share;
        if (share == 0) continue;
        const double own = std::min(slots_of(second), holding.slots);
        not_idle += own * share;
        occupancy[index].committed += committed(own + (holding.slots - own) * share) -
                                      committed(own) - committed(holding.slots * share);
      }
      occupancy[index].lent += left_of(holding.slots * lent_shares, not_idle);
    }
  }

  void place(const Overflow& overflow, Occupancy& occupancy) const {
    double borrowed = 0;
    if (shares_) {
      const PoolSecond& pool = pool_[overflow.second];
      borrowed =
          overflow.unexplained * pool.unexplained_served + overflow.optional * pool.optional_served;
      occupancy.borrowed += borrowed;
    }
    if (overflow.needed_autoscale == nullptr) return;
    const double unmet = left_of(overflow.slots, borrowed);
    // Shares of idle slots are not whole, so the need is taken to the nearest slot-ms.
    const auto unmet_ms = static_cast<int64_t>(std::nearbyint(unmet * sim::kMsPerSlot));
    const double needed = std::min<double>(overflow.level, sim::slots_to_serve(unmet_ms));
    const double used = std::min(unmet, needed);
    occupancy.autoscaled += used;
    occupancy.rounding += left_of(needed, used);
    *overflow.needed_autoscale += needed;
  }

  const HeldCapacity& held_;
  std::map<size_t, std::vector<Occupancy>> occupancy_;  // by stretch
  std::map<std::string, Scaled> scaled_;
  Second hour_ = 0;
  std::map<std::string, std::vector<store::DemandSecond>> demand_;
  size_t first_open_ = 0;
  // Of the stretch being measured, within the hour.
  Window window_;
  bool shares_ = false;
  std::vector<PoolSecond> pool_;
  std::vector<Overflow> overflows_;
};

}  // namespace

Occupancy& Occupancy::operator+=(const Occupancy& other) {
  own += other.own;
  lent += other.lent;
  committed += other.committed;
  borrowed += other.borrowed;
  autoscaled += other.autoscaled;
  rounding += other.rounding;
  return *this;
}

MeasuredCapacity measure_occupancy(const analysis::Selection& selection, const HeldCapacity& held) {
  MeasuredCapacity measured;
  for (const Stretch& stretch : held.stretches) {
    measured.occupancy.emplace_back(stretch.holdings.size());
  }
  for (const auto& [id, spans] : held.autoscale.spans) {
    measured.needed_autoscale[id].resize(spans.size());
  }
  if (held.stretches.empty()) return measured;

  const std::vector<Window> pieces = store::demand_pieces(selection.reader(), selection.window);
  std::vector<Meter> meters;
  meters.reserve(pieces.size());
  for (const Window piece : pieces) meters.emplace_back(held, piece);
  run_in_parallel(pieces.size(), [&](size_t index) {
    const Window window = pieces[index].clip(selection.window);
    store::PackedDemand(selection.reader(), WindowSet(window), "reservation_id IS NOT NULL")
        .scan(window, [&](const store::DemandHour& demand) { meters[index].add(demand); });
    meters[index].finish();
  });
  for (const Meter& meter : meters) meter.add_to(measured);
  return measured;
}

}  // namespace slotwise::cost
