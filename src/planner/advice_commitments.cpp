// Which commitments to renew, and which kind to buy.

#include <algorithm>
#include <array>
#include <map>

#include "base/parallel.h"
#include "planner/advice.h"

namespace slotwise::planner {
namespace {

constexpr std::array<const CommitmentTerm*, 3> kTerms{nullptr, &kOneYear, &kThreeYears};

std::optional<size_t> offer_of(const PoolPlan& plan, const HeldCommitment& commitment) {
  const auto offer =
      std::ranges::find(plan.tariff.offers, commitment.span.id, &Offer::commitment_id);
  if (offer == plan.tariff.offers.end()) return std::nullopt;
  return offer - plan.tariff.offers.begin();
}

// `held` without this commitment, or without what the plan renews of it.
Tariff tariff_without(const PoolPlan& plan, Tariff held, const HeldCommitment& ended) {
  const auto drop = [&](int64_t slots, double slot_hour) {
    held.sunk_slots -= slots;
    held.sunk_hourly_cost -= static_cast<double>(slots) * slot_hour;
  };
  if (const std::optional<size_t> offer = offer_of(plan, ended)) {
    drop(plan.planned.accepted[*offer], plan.tariff.offers[*offer].slot_hour);
  } else if (!ended.ends_by(plan.options.at)) {
    drop(ended.span.slot_count, plan.slot_hour(ended));
  }
  return held;
}

// A pool's commitments and its cost, once the advice so far is followed.
struct Advised {
  Tariff tariff;
  double hourly_cost = 0;
};

// Leaves `held` as it is once the advice is followed. Judged apart, two commitments would each be
// let go because the other is there.
Row advise_renewal(const PoolPlan& plan, const HeldCommitment& commitment, Advised& held) {
  const CommitmentSpan& span = commitment.span;
  std::array<Tariff, kTerms.size()> tariffs;
  std::array<int64_t, kTerms.size()> kept{};
  std::array<double, kTerms.size()> costs{};
  run_in_parallel(kTerms.size(), [&](size_t i) {
    Tariff& tariff = tariffs[i] = tariff_without(plan, held.tariff, commitment);
    if (kTerms[i] != nullptr) tariff.offers = {plan.offer(*kTerms[i], span.id, span.slot_count)};
    tariff = plan.beside_cover(tariff);
    const Proposal best = plan.propose(
        Search(*plan.trials, tariff, plan.goal).refit(plan.planned.sizes).sizes, tariff);
    if (kTerms[i] != nullptr) kept[i] = best.accepted[0];
    costs[i] = best.hourly_cost;
  });
  const CommitmentTerm* term =
      commitment.renews_as ? commitment.renews_as : term_of_plan(span.plan);
  const std::optional<size_t> offer = offer_of(plan, commitment);
  int64_t to_keep = offer ? plan.planned.accepted[*offer] : span.slot_count;  // if it has no term
  Value saved;
  if (term != nullptr) {
    const size_t usual = term == &kThreeYears ? 2 : 1;
    to_keep = kept[usual];
    if (commitment.renews_as != nullptr && !offer) {
      const double price_rise = tariffs[usual].offers[0].slot_hour - plan.slot_hour(commitment);
      const double if_renewed =
          held.hourly_cost + static_cast<double>(span.slot_count) * price_rise;
      saved = plan.monthly(to_keep < span.slot_count ? std::max(0.0, if_renewed - costs[usual]) : 0)
                  .value();
    }
    held = {tariffs[usual].after({to_keep}), costs[usual]};
  }
  return {span.id,
          span.plan,
          span.slot_count,
          text_or_null(commitment.renews_as ? commitment.renews_as->plan : span.renewal_plan),
          term != nullptr ? or_null(commitment.deadline.transform(Time::at)) : Value(),
          to_keep,
          saved,
          kept[1],
          kept[2],
          plan.monthly(costs[0]).value(),
          plan.monthly(costs[1]).value(),
          plan.monthly(costs[2]).value()};
}

// Adds to a location's spending that of one pool.
void add_spend(const SpendByHour& own, SpendByHour& hours) {
  for (const auto& [hour, spend] : own) {
    hours[hour].cost += spend.cost;
    hours[hour].covered_share = std::max(hours[hour].covered_share, spend.covered_share);
  }
}

struct SpendAdvice {
  double hourly_fee = 0;
  double hourly_saving = 0;
};

// One more dollar of cover pays while it goes unused for less than `discount` of the hours.
SpendAdvice best_spend_commitment(const SpendByHour& by_hour, double held_cover, double discount) {
  std::vector<Spend> hours;
  double all_hours = 0;
  for (const auto& [hour, spend] : by_hour) {
    hours.push_back(
        {std::max(0.0, spend.cost - held_cover * spend.covered_share), spend.covered_share});
    all_hours += spend.covered_share;
  }
  std::ranges::sort(hours, {}, &Spend::hourly);
  double cover = 0;
  double hours_below = 0;
  for (const Spend& spend : hours) {
    if (hours_below >= discount * all_hours) break;
    cover = spend.hourly();
    hours_below += spend.covered_share;
  }
  double covered_cost = 0;
  for (const Spend& spend : hours)
    covered_cost += std::min(spend.cost, cover * spend.covered_share);
  const double fee = cover * (1 - discount);
  return {fee, cost::share_of(covered_cost, all_hours) - fee};
}

}  // namespace

Table renewals_table(Plans plans) {
  Table table{{"capacity_commitment_id", "commitment_plan", "slot_count", "renewal_plan",
               "deadline", "slots_to_keep", "monthly_cost_saved", "slots_to_keep_1y",
               "slots_to_keep_3y", "monthly_cost_none", "monthly_cost_1y", "monthly_cost_3y"}};
  for (const PoolPlan& plan : plans) {
    std::vector<HeldCommitment> by_deadline = plan.commitments;
    std::ranges::stable_sort(by_deadline, {}, &HeldCommitment::deadline);
    Advised held{plan.planned.tariff, plan.planned.hourly_cost};
    for (const HeldCommitment& commitment : by_deadline) {
      table.rows.push_back(advise_renewal(plan, commitment, held));
    }
  }
  return table;
}

Table commitment_options_table(Plans plans, const cost::Prices& prices) {
  std::array<cost::Money, kTerms.size()> costs;
  std::array<int64_t, kTerms.size()> bought{};
  std::map<std::string, SpendByHour> spend;  // by location, with no purchase
  run_in_parallel(kTerms.size(), [&](size_t i) {
    for (const PoolPlan& plan : plans) {
      const Tariff tariff = plan.tariff_for(kTerms[i]);
      const Proposal best = plan.best(tariff, plan.options.max_delay);
      costs[i] += plan.monthly(best.hourly_cost);
      if (kTerms[i] == nullptr)
        add_spend(plan.spend(best, Young::left_out), spend[plan.pool.location]);
      if (!tariff.offers.empty() && tariff.offers.back().commitment_id.empty()) {
        bought[i] += best.accepted.back();
      }
    }
  });

  Table table{{"kind", "term", "slot_count", "hourly_cost_committed", "monthly_cost"},
              {{"none", Value(), Value(), Value(), costs[0].value()}}};
  for (size_t i = 1; i < kTerms.size(); ++i) {
    const std::string term(kTerms[i]->option);
    cost::Money fee{.unpriced = costs[0].unpriced};
    cost::Money monthly = costs[0];
    for (const auto& [location, hours] : spend) {
      const SpendAdvice advice = best_spend_commitment(
          hours, held_spend(prices, location, plans.front().options.at).hourly_cover,
          prices.spend_discount(kTerms[i]->price));
      fee.known += advice.hourly_fee;
      monthly.known -= advice.hourly_saving * cost::kHoursPerMonth;
    }
    table.rows.push_back({"slots", term, bought[i], Value(), costs[i].value()});
    table.rows.push_back({"spend", term, Value(), fee.value(), monthly.value()});
  }
  return table;
}

}  // namespace slotwise::planner
