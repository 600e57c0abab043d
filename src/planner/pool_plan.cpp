#include "planner/pool_plan.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <numeric>

#include "analysis/pool_history.h"
#include "base/error.h"
#include "base/parallel.h"
#include "planner/planned_time.h"

namespace slotwise::planner {
namespace {

// The discounts for committing are the same everywhere, so a pool with no known price is planned
// at this region's, and its costs are withheld.
constexpr std::string_view kStandInLocation = "US";
constexpr int64_t kFlatRateStep = 100;

std::vector<int64_t> every_renewal(const Tariff& tariff) {
  std::vector<int64_t> slots(tariff.offers.size());
  std::ranges::transform(tariff.offers, slots.begin(), [](const Offer& offer) {
    return offer.commitment_id.empty() ? 0 : offer.most_slots;
  });
  return slots;
}

std::shared_ptr<Trials> trials_of(const analysis::PoolHistory& today, const PlannedTime& time,
                                  const RoutedLoads& routed, Workload& workload) {
  const sim::PoolSettings& settings = *today.stretches.front().settings;
  const Window hull = time.covered.hull();
  PoolLoads history{.covered = time.covered, .starts = time.starts};
  for (size_t place = 0; place < today.reservations.size(); ++place) {
    const std::string& id = today.reservations[place]->id;
    const Window unborn{hull.from, std::clamp(time.starts[place], hull.from, hull.to)};
    // Until it exists its baseline is kept busy, or the others would be planned to borrow it all.
    const bool would_lend =
        !unborn.empty() && today.reservations.size() > 1 && settings.has_borrower();
    history.loads.push_back(
        workload.since(&routed.load(id), unborn,
                       would_lend ? settings.reservations[place].settings.slot_capacity : 0));
    history.warm_up.push_back(hull.from > workload.window.from ? &routed.load(id)
                                                               : &workload.warm_up->load(id));
  }
  return workload.trials(today.pool, history, settings);
}

// Shares the fees among a location's pools by what they spend today, then plans each in turn with
// the cover that the others leave. So the pools' costs add up, both today and as planned.
template <typename Choose>
void plan_under_cover(const std::vector<PoolPlan*>& pools, const cost::SpendCommitment& held,
                      Choose choose) {
  std::vector<SpendByHour> spends(pools.size());
  std::ranges::transform(pools, spends.begin(), [](auto* plan) { return plan->spend(plan->now); });
  double hourly_spend = 0;
  double net_fee = held.hourly_fee;
  for (size_t i = 0; i < pools.size(); ++i) {
    hourly_spend += mean_hourly(spends[i]);
    net_fee -= SpendCover(held.hourly_cover, spends[i], std::span(spends).first(i))
                   .hourly_relief(spends[i]);
  }
  for (size_t i = 0; i < pools.size(); ++i) {
    PoolPlan& plan = *pools[i];
    const SpendByHour own = std::exchange(spends[i], {});
    const double share = hourly_spend > 0 ? mean_hourly(own) / hourly_spend
                                          : 1.0 / static_cast<double>(pools.size());
    plan.cover = SpendCover(held.hourly_cover, own, spends);
    plan.cover.hourly_charge = plan.cover.hourly_relief(own) + share * net_fee;
    plan.now.hourly_cost += share * net_fee;
    choose(plan);
    spends[i] = plan.spend(plan.planned);
  }
}

}  // namespace

std::vector<PoolPlan> PoolPlan::of(const analysis::Selection& selection, const cost::Prices& prices,
                                   const PlanOptions& options, Workload& workload) {
  const CapacityHistory& capacity = selection.capacity();
  const analysis::ProjectOptions project_options(capacity, selection.request().config);
  const std::vector<HeldCommitment> held = held_commitments(capacity, options.today);
  const RoutedLoads& routed = workload.routed(selection, options.today);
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
    plan.options = options;
    plan.goal = {{}, options.may_turn_on_fluid, check_cancelled};
    plan.goal = plan.goal_at(options.max_delay);
    plan.trials = trials_of(today, PlannedTime::of(today, covered, options.today, capacity, routed),
                            routed, workload);
    std::ranges::copy_if(held, std::back_inserter(plan.commitments),
                         [&](const HeldCommitment& one) { return one.span.pool == plan.pool; });
    plan.price(prices);
    plan.now = plan.replayed(plan.trials->sizes_today(), plan.tariff, every_renewal(plan.tariff));
  }

  std::map<std::string, std::vector<PoolPlan*>> by_location;
  for (PoolPlan& plan : plans) by_location[plan.pool.location].push_back(&plan);
  for (const auto& [location, pools] : by_location) {
    const cost::SpendCommitment spend = held_spend(prices, location, options.at);
    if (spend.hourly_fee > 0) {
      plan_under_cover(pools, spend, std::mem_fn(&PoolPlan::choose));
    } else {
      std::ranges::for_each(pools, &PoolPlan::choose);
    }
  }
  return plans;
}

PoolPlan PoolPlan::stand_in(const std::string& location, const analysis::Selection& selection,
                            const cost::Prices& prices, const PlanOptions& options,
                            const Workload& workload) {
  PoolPlan plan;
  plan.pool = {"", location, "ENTERPRISE"};
  plan.options = options;
  const sim::Reservation empty{{.ignore_idle_slots = true}, options.may_turn_on_fluid};
  plan.trials = std::make_shared<Trials>(
      PoolLoads{.loads = {&workload.load("")}, .covered = selection.covered(location)},
      sim::PoolSettings{{empty}});
  plan.price(prices);
  plan.tariff = plan.tariff_for(options.commit);
  plan.planned.sizes = plan.trials->sizes_today();
  return plan;
}

void PoolPlan::choose() {
  tariff = tariff_for(options.commit);
  now.accepted = every_renewal(tariff);
  planned = best(tariff, options.max_delay);
  const Sizes sizes = adjusted(planned.sizes);
  if (sizes != planned.sizes) planned = propose(sizes, tariff);
}

Goal PoolPlan::goal_at(double max_delay) const {
  Goal other = goal;
  other.delay_limits.clear();
  for (const ReservationHistory* reservation : reservations) {
    const auto own = options.max_delay_by_reservation.find(reservation->id);
    other.delay_limits.push_back(own != options.max_delay_by_reservation.end() ? own->second
                                                                               : max_delay);
  }
  return other;
}

void PoolPlan::price(const cost::Prices& prices) {
  prices_ = &prices;
  const std::optional<double> payg = prices.slot_hour(pool.location, pool.edition);
  priced_ = payg.has_value();
  tariff.payg_slot_hour = payg ? *payg : *prices.slot_hour(kStandInLocation, "ENTERPRISE");
  Sizes young = trials->sizes_today();
  for (size_t place = 0; place < young.size(); ++place) {
    if (!trials->is_young(place)) young[place] = {};
  }
  tariff.young_slots = trials->billed_baseline(young);
  for (const HeldCommitment& commitment : commitments) {
    const CommitmentSpan& span = commitment.span;
    if (commitment.may_be_cancelled(options.at) && prices.slot_hour(span)) {
      tariff.offers.push_back(
          {span.plan, span.id, span.slot_count, slot_hour(commitment), kFlatRateStep});
    } else if (!commitment.ends_by(options.at)) {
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
  return beside_cover(other);
}

// The search knows one price for pay-as-you-go slots, whereas those under the cover are free. The
// cost is close to convex in the committed slots, so halving steps find the best limit on them.
Tariff PoolPlan::beside_cover(Tariff under) const {
  under.most_accepted = sim::kMostSlots;
  if (cover.empty() || under.offers.empty()) return under;
  const auto undelayed = [&](const Tariff& one) {
    return propose(Search(*trials, one, goal).without_delay(), one);
  };
  const Proposal unlimited = undelayed(under);
  const int64_t most =
      std::accumulate(unlimited.accepted.begin(), unlimited.accepted.end(), int64_t{0});
  double least_cost = unlimited.hourly_cost;
  int64_t limit = most;
  for (uint64_t steps = std::bit_ceil<uint64_t>(most / sim::kSlotStep); steps > 0; steps /= 2) {
    const int64_t step = static_cast<int64_t>(steps) * sim::kSlotStep;
    for (const int64_t slots : {std::max<int64_t>(0, limit - step), limit + step}) {
      if (slots >= most) continue;
      Tariff limited = under;
      limited.most_accepted = slots;
      const double cost = undelayed(limited).hourly_cost;
      if (cost > least_cost * (slots < limit ? 1 + kSameCost : 1 - kSameCost)) continue;
      least_cost = cost;
      limit = slots;
    }
  }
  under.most_accepted = limit;
  return under;
}

SpendByHour PoolPlan::spend(const Proposal& proposal, Young young) const {
  return payg_spend(*trials, proposal.sizes, proposal.tariff, proposal.outcomes, young);
}

double PoolPlan::hourly_cost(Trials& of, const Sizes& sizes, const Tariff& under) const {
  const std::vector<sim::Outcome> outcomes = of.replay(sizes, under, sim::Replay::full);
  const double listed = of.hourly_cost(sizes, under, outcomes);
  if (cover.empty()) return listed;
  return listed + cover.hourly_charge -
         cover.hourly_relief(payg_spend(of, sizes, under, outcomes, Young::included));
}

Proposal PoolPlan::replayed(const Sizes& sizes, const Tariff& under,
                            const std::vector<int64_t>& accepted) const {
  const Tariff committed = under.after(accepted);
  return {sizes, accepted, committed, trials->replay(sizes, committed, sim::Replay::full),
          hourly_cost(*trials, sizes, committed)};
}

Proposal PoolPlan::propose(const Sizes& sizes, const Tariff& under) const {
  return replayed(sizes, under, under.accepted(trials->billed_baseline(sizes)));
}

Proposal PoolPlan::best(const Tariff& under, double max_delay) const {
  std::vector<double> limits = options.frontier_limits();
  std::erase_if(limits, [&](double limit) { return limit > max_delay; });
  Search(*trials, under, goal).without_delay();  // which each of them starts from, on all cores
  std::vector<Choice> choices(limits.size());
  const auto search = [&](size_t i) {
    Choice& choice = choices[i] = Search(*trials, under, goal_at(limits[i])).best();
    if (!cover.empty()) choice.hourly_cost = propose(choice.sizes, under).hourly_cost;
  };
  if (trials->sets().size() > 1) {
    for (size_t i = 0; i < limits.size(); ++i) search(i);
  } else {
    run_in_parallel(limits.size(), search);
  }
  const Choice* cheapest = &choices.front();
  for (const Choice& choice : choices) {
    if (choice.beats(*cheapest)) cheapest = &choice;
  }

  // The search renews only what baselines take up, but spare committed slots can be borrowed.
  Proposal found = propose(cheapest->sizes, under);
  const Goal wanted = goal_at(max_delay);
  bool today_will_do = now.hourly_cost <= found.hourly_cost * (1 + kSameCost);
  for (size_t place = 0; place < reservations.size(); ++place) {
    today_will_do &= now.outcomes[place].delays.within(wanted.delay_limits[place]);
  }
  return today_will_do ? replayed(now.sizes, under, every_renewal(under)) : found;
}

Sizes PoolPlan::adjusted(Sizes sizes) const {
  for (size_t place = 0; place < sizes.size(); ++place) {
    const auto given = options.adjustments.find(reservations[place]->id);
    if (given == options.adjustments.end()) continue;
    sim::Reservation changed = reservation(planned, place);
    const std::optional<std::string> refused_before = sim::refusal(changed.settings);
    set_options(changed, reservations[place]->name, given->second);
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
