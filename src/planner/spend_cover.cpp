#include "planner/spend_cover.h"

#include <algorithm>

#include "cost/money.h"

namespace slotwise::planner {

SpendByHour payg_spend(const Trials& trials, const Sizes& sizes, const Tariff& tariff,
                       std::span<const sim::Outcome> outcomes, Young young) {
  const int64_t baseline =
      std::max<int64_t>(0, trials.billed_baseline(sizes) - tariff.sunk_slots -
                               (young == Young::left_out ? tariff.young_slots : 0));
  SpendByHour hours;
  for (size_t i = 0; i < trials.periods().size(); ++i) {
    const Second hour = floor_to(trials.periods()[i].from, kHour);
    const Second hour_seconds = trials.covered().seconds_in({hour, hour + kHour});
    if (hour_seconds == 0) continue;
    int64_t slot_seconds = baseline * trials.covered().seconds_in(trials.periods()[i]);
    for (size_t place = 0; place < outcomes.size(); ++place) {
      if (young == Young::left_out && trials.is_young(place)) continue;
      slot_seconds += outcomes[place].by_stretch[i].autoscale_slot_seconds;
    }
    hours[hour].cost += static_cast<double>(slot_seconds) / kHour * tariff.payg_slot_hour;
    hours[hour].covered_share = static_cast<double>(hour_seconds) / kHour;
  }
  return hours;
}

double mean_hourly(const SpendByHour& hours) {
  Spend all;
  for (const auto& [hour, spend] : hours) {
    all.cost += spend.cost;
    all.covered_share += spend.covered_share;
  }
  return cost::share_of(all.cost, all.covered_share);
}

SpendCover::SpendCover(double hourly_cover, const SpendByHour& own,
                       std::span<const SpendByHour> others) {
  for (const auto& [hour, spend] : own) left_[hour] = hourly_cover;
  for (const SpendByHour& other : others) {
    const double usual = mean_hourly(other);  // stands in where its history is shorter
    for (auto& [hour, left] : left_) {
      const auto found = other.find(hour);
      left = std::max(0.0, left - (found != other.end() ? found->second.hourly() : usual));
    }
  }
}

double SpendCover::hourly_relief(const SpendByHour& spend) const {
  SpendByHour paid_for = spend;
  for (auto& [hour, part] : paid_for) {
    part.cost = std::min(part.cost, left_.at(hour) * part.covered_share);
  }
  return mean_hourly(paid_for);
}

}  // namespace slotwise::planner
