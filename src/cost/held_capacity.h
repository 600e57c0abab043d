#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/autoscale.h"
#include "analysis/buckets.h"
#include "cost/ledger.h"

namespace slotwise::cost {

// What one reservation holds during a Stretch, or else the commitments beyond all baselines.
// A pool's commitments are spread over its baselines in proportion.
struct Holding {
  const ReservationHistory* reservation = nullptr;
  const ReservationSettings* settings = nullptr;
  double slots = 0;                   // paid for in every second
  double committed_slots = 0;         // of those; the rest are pay-as-you-go
  double baseline_slot_seconds = 0;   // charged at the pay-as-you-go price
  double autoscale_slot_seconds = 0;  // likewise

  std::string id() const { return reservation ? reservation->id : std::string(kUnassigned); }
};

struct CommittedPlan {
  std::string plan;
  double slots = 0;
  double slot_seconds = 0;
  Money rate;  // for a slot-second
};

// A time in which a pool's settings, commitments, prices and coverage stay the same.
struct Stretch {
  Pool pool;
  Window window;
  size_t bucket = 0;
  bool jobs_read = false;
  Money payg_rate;  // for a slot-second
  std::vector<CommittedPlan> plans;
  std::vector<Holding> holdings;

  double committed_slots() const;
  Money committed_rate() const;  // the mean over the plans
  Amount commitment(const Holding& holding, const CommittedPlan& plan) const;
  Amount baseline(const Holding& holding) const;
  Amount autoscale(const Holding& holding) const;
  Line line(std::string_view item, const Holding& holding) const;
};

// What each pool holds in a window within which none of `capacity` changes.
std::map<Pool, Stretch> stretches_in(Window window, const CapacityHistory& capacity,
                                     const analysis::Autoscale& autoscale, const Prices& prices);

// All the capacity that was paid for in a window, whatever the filters. The bill and the waste are
// two ways of adding it up.
struct HeldCapacity {
  std::vector<Stretch> stretches;  // in order of their start
  Ledger unspent_fees;             // of spend-based commitments
  analysis::Autoscale autoscale;
};

HeldCapacity read_held_capacity(const analysis::Selection& selection, const Prices& prices,
                                const analysis::Buckets& buckets, store::Resolution resolution);

// The first of these spans, which are in time order, that ends after `time`.
size_t first_span_after(std::span<const AutoscaleSpan> spans, Second time);

}  // namespace slotwise::cost
