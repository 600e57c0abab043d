#pragma once

#include <memory>
#include <vector>

#include "analysis/selection.h"
#include "cost/money.h"
#include "cost/prices.h"
#include "planner/commitments.h"
#include "planner/plan_options.h"
#include "planner/search.h"
#include "planner/spend_cover.h"
#include "planner/workload.h"

namespace slotwise::planner {

// Sizes with the commitments that go with them, and their full replay.
struct Proposal {
  Sizes sizes;
  std::vector<int64_t> accepted;  // of each offer of the tariff
  Tariff tariff;                  // once those are committed
  std::vector<sim::Outcome> outcomes;
  double hourly_cost = 0;
};

// One pool as it is today, and the plan for it.
class PoolPlan {
 public:
  Pool pool;
  std::vector<const ReservationHistory*> reservations;  // by place
  std::vector<HeldCommitment> commitments;
  std::shared_ptr<Trials> trials;
  PlanOptions options;
  Goal goal;
  Tariff tariff;  // offers the commitments that may end, then the purchase that --commit allows
  SpendCover cover;
  Proposal now;  // today's sizes, with commitments renewing as they are set to
  Proposal planned;

  // Every pool that exists today in a location whose jobs were read, each with its plan.
  static std::vector<PoolPlan> of(const analysis::Selection& selection, const cost::Prices& prices,
                                  const PlanOptions& options, Workload& workload);

  // A new, empty Enterprise reservation, in which on-demand projects can be tried.
  static PoolPlan stand_in(const std::string& location, const analysis::Selection& selection,
                           const cost::Prices& prices, const PlanOptions& options,
                           const Workload& workload);

  Proposal propose(const Sizes& sizes, const Tariff& under) const;
  // Never dearer than under a tighter one of options.frontier_limits().
  Proposal best(const Tariff& under, double max_delay) const;
  Tariff tariff_for(const CommitmentTerm* purchase) const;  // `tariff`, with another --commit
  // Without the part of its offers that would only leave a spend-based commitment unspent.
  Tariff beside_cover(Tariff under) const;
  Offer offer(const CommitmentTerm& term, const std::string& commitment_id, int64_t slots) const;
  double slot_hour(const HeldCommitment& commitment) const;

  // `under` has nothing on offer. `of` is this pool's trials, or those of another load.
  double hourly_cost(Trials& of, const Sizes& sizes, const Tariff& under) const;
  SpendByHour spend(const Proposal& proposal, Young young = Young::included) const;
  cost::Money monthly(double hourly_cost) const;
  bool meets_limits(const std::vector<sim::Outcome>& outcomes) const;
  sim::Reservation reservation(const Proposal& proposal, size_t place) const;

 private:
  void price(const cost::Prices& prices);
  void choose();
  Goal goal_at(double max_delay) const;
  Proposal replayed(const Sizes& sizes, const Tariff& under,
                    const std::vector<int64_t>& accepted) const;
  Sizes adjusted(Sizes sizes) const;

  const cost::Prices* prices_ = nullptr;
  bool priced_ = true;
};

}  // namespace slotwise::planner
