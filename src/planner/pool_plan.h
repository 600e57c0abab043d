#pragma once

#include <memory>
#include <vector>

#include "analysis/selection.h"
#include "cost/money.h"
#include "cost/prices.h"
#include "planner/commitments.h"
#include "planner/plan_options.h"
#include "planner/search.h"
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
  Second at = 0;  // when the plan is to hold
  Goal goal;
  Tariff tariff;  // offers the renewals that fall due, then the purchase that --commit allows
  Proposal now;   // today's sizes, with commitments renewing as they are set to
  Proposal planned;

  // Every pool that exists today in a location whose jobs were read, each with its plan.
  static std::vector<PoolPlan> of(const analysis::Selection& selection, const cost::Prices& prices,
                                  const PlanOptions& options, Workload& workload);

  Proposal propose(const Sizes& sizes, const Tariff& under) const;
  Proposal best(const Tariff& under, const Goal& wanted) const;
  Tariff tariff_for(const CommitmentTerm* purchase) const;  // `tariff`, with another --commit
  Offer offer(const CommitmentTerm& term, const std::string& commitment_id, int64_t slots) const;
  double slot_hour(const HeldCommitment& commitment) const;

  cost::Money monthly(double hourly_cost) const;
  bool meets_limits(const std::vector<sim::Outcome>& outcomes) const;
  sim::Reservation reservation(const Proposal& proposal, size_t place) const;

 private:
  void price(const cost::Prices& prices);
  Sizes adjusted(Sizes sizes, const Overrides& adjustments) const;

  const cost::Prices* prices_ = nullptr;
  bool priced_ = true;
};

}  // namespace slotwise::planner
