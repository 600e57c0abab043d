#include "cost/bill.h"

#include "analysis/scope.h"
#include "cost/caveats.h"
#include "cost/held_capacity.h"
#include "cost/on_demand.h"

namespace slotwise::cost {

Ledger read_bill(const analysis::Selection& selection, const Prices& prices,
                 const analysis::Buckets& buckets) {
  const HeldCapacity held =
      read_held_capacity(selection, prices, buckets, store::Resolution::quarter_hour);
  Ledger bill = held.unspent_fees;
  for (const Stretch& stretch : held.stretches) {
    for (const Holding& holding : stretch.holdings) {
      for (const CommittedPlan& plan : stretch.plans) {
        Line line = stretch.line(kCommitment, holding);
        line.plan = plan.plan;
        bill.add(std::move(line), stretch.commitment(holding, plan));
      }
      bill.add(stretch.line(kBaseline, holding), stretch.baseline(holding));
      bill.add(stretch.line(kAutoscale, holding), stretch.autoscale(holding));
    }
  }
  keep_selected(selection, bill);
  add_capacity_caveats(selection, held, bill);
  const OnDemand on_demand = read_on_demand(selection, prices, {}, buckets);
  for (const OnDemandCharge& charge : on_demand.charges) {
    bill.add({charge.bucket, kOnDemand, {.location = charge.location}}, charge.amount);
  }
  on_demand.add_notes(bill);
  const bool misses_projects = !analysis::partly_read_reservations(selection, bill.notes).empty();
  add_unread_jobs_caveat(selection, misses_projects, bill);
  return bill;
}

}  // namespace slotwise::cost
