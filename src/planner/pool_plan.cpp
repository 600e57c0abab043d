#include "planner/pool_plan.h"

#include <algorithm>
#include <mutex>

#include "analysis/pool_history.h"
#include "base/error.h"
#include "planner/planned_time.h"

namespace slotwise::planner {
namespace {

// The discounts for committing are the same everywhere, so a pool with no known price is planned
// at this region's, and its costs are withheld.
constexpr std::string_view kStandInLocation = "US";

std::vector<int64_t> every_renewal(const Tariff& tariff) {
  std::vector<int64_t> slots(tariff.offers.size());
  std::ranges::transform(tariff.offers, slots.begin(), [](const Offer& offer) {
    return offer.commitment_id.empty() ? 0 : offer.most_slots;
  });
  return slots;
}

Proposal replayed(Trials& trials, const Sizes& sizes, const Tariff& under,
                  const std::vector<int64_t>& accepted) {
  Proposal proposal{sizes, accepted, under.after(accepted)};
  proposal.outcomes = trials.replay(sizes, proposal.tariff, sim::Replay::full);
  proposal.hourly_cost = trials.hourly_cost(sizes, proposal.tariff, proposal.outcomes);
  return proposal;
}

std::shared_ptr<Trials> trials_of(const analysis::PoolHistory& today, const PlannedTime& time,
                                  Workload& workload) {
  const sim::PoolSettings& settings = *today.stretches.front().settings;
  const Window hull = time.covered.hull();
  std::vector<const sim::Load*> loads;
  for (size_t place = 0; place < today.reservations.size(); ++place) {
    const Window unborn{hull.from, std::clamp(time.starts[place], hull.from, hull.to)};
    // Until it exists its baseline is kept busy, or the others would be planned to borrow it all.
    const bool would_lend =
        !unborn.empty() && today.reservations.size() > 1 && settings.has_borrower();
    loads.push_back(
        workload.since(&workload.load(today.reservations[place]->id), unborn,
                       would_lend ? settings.reservations[place].settings.slot_capacity : 0));
  }
  return workload.trials(today.pool, loads, settings, time.covered, time.starts);
}

}  // namespace

std::vector<PoolPlan> PoolPlan::of(const analysis::Selection& selection, const cost::Prices& prices,
                                   const PlanOptions& options, Workload& workload) {
  const CapacityHistory& capacity = selection.capacity();
  const analysis::ProjectOptions project_options(capacity, selection.request().config);
  const std::vector<HeldCommitment> held = held_commitments(capacity, options.today);
  const auto check_cancelled = [&request = selection.request(),
                                mutex = std::make_shared<std::mutex>()] {
    const std::scoped_lock lock(*mutex);
    request.progress("Searching", std::nullopt);
  };
  std::vector<PoolPlan> plans;
  for (const analysis::PoolHistory& today :
       analysis::pool_histories(capacity, {options.today, options.today + 1}, project_options,
                                project_options.fluid_reservation_ids())) {
    const WindowSet covered = selection.covered(today.pool.location);
    if (covered.empty()) continue;
    PoolPlan& plan = plans.emplace_back();
    plan.pool = today.pool;
    plan.reservations = today.reservations;
    plan.goal = {{}, options.may_turn_on_fluid, check_cancelled};
    for (const ReservationHistory* reservation : today.reservations) {
      plan.goal.delay_limits.push_back(options.limit_of(reservation->id));
    }
    plan.trials = trials_of(
        today, PlannedTime::of(today, covered, options.today, capacity, workload), workload);
    std::ranges::copy_if(held, std::back_inserter(plan.commitments),
                         [&](const HeldCommitment& one) { return one.span.pool == plan.pool; });
    plan.at = options.at;
    plan.price(prices);
    plan.tariff = plan.tariff_for(options.commit);
    plan.now =
        replayed(*plan.trials, plan.trials->sizes_today(), plan.tariff, every_renewal(plan.tariff));
    plan.planned = plan.best(plan.tariff, plan.goal);
    const Sizes sizes = plan.adjusted(plan.planned.sizes, options.adjustments);
    if (sizes != plan.planned.sizes) plan.planned = plan.propose(sizes, plan.tariff);
  }
  return plans;
}

void PoolPlan::price(const cost::Prices& prices) {
  prices_ = &prices;
  const std::optional<double> payg = prices.slot_hour(pool.location, pool.edition);
  priced_ = payg.has_value();
  tariff.payg_slot_hour = payg ? *payg : *prices.slot_hour(kStandInLocation, "ENTERPRISE");
  for (const HeldCommitment& commitment : commitments) {
    const CommitmentSpan& span = commitment.span;
    if (!commitment.ends_by(at)) {
      priced_ &= prices.slot_hour(span).has_value();
      tariff.sunk_slots += span.slot_count;
      tariff.sunk_hourly_cost += static_cast<double>(span.slot_count) * slot_hour(commitment);
    } else if (commitment.renews_as != nullptr) {
      tariff.offers.push_back(offer(*commitment.renews_as, span.id, span.slot_count));
    }
  }
}

double PoolPlan::slot_hour(const HeldCommitment& commitment) const {
  return prices_->slot_hour(commitment.span).value_or(tariff.payg_slot_hour);
}

Offer PoolPlan::offer(const CommitmentTerm& term, const std::string& commitment_id,
                      int64_t slots) const {
  const std::optional<double> price = prices_->slot_hour(pool.location, pool.edition, term.price);
  return {std::string(term.plan), commitment_id, slots,
          price ? *price : *prices_->slot_hour(kStandInLocation, "ENTERPRISE", term.price)};
}

Tariff PoolPlan::tariff_for(const CommitmentTerm* purchase) const {
  Tariff other = tariff;
  std::erase_if(other.offers, [](const Offer& one) { return one.commitment_id.empty(); });
  if (purchase != nullptr && pool.edition != "STANDARD") {
    other.offers.push_back(offer(*purchase, "", sim::kMostSlots));
  }
  return other;
}

Proposal PoolPlan::propose(const Sizes& sizes, const Tariff& under) const {
  return replayed(*trials, sizes, under, under.accepted(trials->billed_baseline(sizes)));
}

Proposal PoolPlan::best(const Tariff& under, const Goal& wanted) const {
  Proposal found = propose(Search(*trials, under, wanted).best().sizes, under);
  // The search renews only what baselines take up, but spare committed slots can be borrowed.
  bool today_will_do = now.hourly_cost < found.hourly_cost;
  for (size_t place = 0; place < reservations.size(); ++place) {
    today_will_do &= now.outcomes[place].delays.within(wanted.delay_limits[place]);
  }
  return today_will_do ? replayed(*trials, now.sizes, under, every_renewal(under)) : found;
}

Sizes PoolPlan::adjusted(Sizes sizes, const Overrides& adjustments) const {
  for (size_t place = 0; place < sizes.size(); ++place) {
    const auto options = adjustments.find(reservations[place]->id);
    if (options == adjustments.end()) continue;
    sim::Reservation changed = reservation(planned, place);
    const std::optional<std::string> refused_before = sim::refusal(changed.settings);
    set_options(changed, reservations[place]->name, options->second);
    if (const auto reason = sim::refusal(changed.settings); reason && reason != refused_before) {
      throw UsageError("BigQuery would refuse {}: {}", reservations[place]->name, *reason);
    }
    sizes[place] = Size::of(changed);
  }
  return sizes;
}

cost::Money PoolPlan::monthly(double hourly_cost) const {
  return cost::Money::of(priced_ ? std::optional(cost::kHoursPerMonth) : std::nullopt) *
         hourly_cost;
}

bool PoolPlan::meets_limits(const std::vector<sim::Outcome>& outcomes) const {
  return std::ranges::equal(
      outcomes, goal.delay_limits,
      [](const sim::Outcome& outcome, double limit) { return outcome.delays.within(limit); });
}

sim::Reservation PoolPlan::reservation(const Proposal& proposal, size_t place) const {
  return proposal.sizes[place].applied_to(trials->today().reservations[place]);
}

}  // namespace slotwise::planner
