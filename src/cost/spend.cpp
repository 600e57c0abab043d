#include "cost/spend.h"

#include <algorithm>
#include <map>

namespace slotwise::cost {
namespace {

// One location in one hour.
struct Settlement {
  Window window;
  double fee = 0;
  double cover = 0;
  Money payg;  // before the discount
  std::vector<Stretch*> stretches;
};

using Settlements = std::map<std::pair<std::string, Second>, Settlement>;

Settlements fees_by_hour(const Prices& prices, Window settled) {
  Settlements hours;
  for (const SpendCommitment& commitment : prices.spend_commitments()) {
    const Window live = commitment.window.clip(settled);
    if (live.empty()) continue;
    for (Second hour = floor_to(live.from, kHour); hour < live.to; hour += kHour) {
      Settlement& settlement = hours[{commitment.location, hour}];
      settlement.window = settled.clip({hour, hour + kHour});
      const double share = share_of(live.clip(settlement.window).seconds(), kHour);
      settlement.fee += commitment.hourly_fee * share;
      settlement.cover += commitment.hourly_cover * share;
    }
  }
  return hours;
}

void book_unspent(const std::string& location, Window hour, Money unspent,
                  const analysis::Buckets& buckets, Ledger& ledger) {
  for (Window rest = hour.clip(buckets.window()); !rest.empty();) {
    const size_t bucket = buckets.index(rest.from);
    const Window part = rest.clip(buckets[bucket]);
    ledger.add({bucket,
                kCommitment,
                {.location = location},
                std::string(kUnassigned),
                std::string(kSpendPlan)},
               {.cost = unspent * share_of(part.seconds(), hour.seconds())});
    rest.from = part.to;
  }
}

}  // namespace

Window settled_hours(const analysis::Selection& selection, const Prices& prices) {
  const Window window = selection.window;
  if (prices.spend_commitments().empty() || window.empty()) return window;
  return window.outer(kHour).clip({0, std::max(window.to, to_second(selection.request().now))});
}

void apply_spend_commitments(const Prices& prices, Window settled, const analysis::Buckets& buckets,
                             HeldCapacity& held) {
  Settlements hours = fees_by_hour(prices, settled);
  for (Stretch& stretch : held.stretches) {
    const auto found = hours.find({stretch.pool.location, floor_to(stretch.window.from, kHour)});
    if (found == hours.end()) continue;
    found->second.stretches.push_back(&stretch);
    for (const Holding& holding : stretch.holdings) {
      found->second.payg += stretch.baseline(holding).cost + stretch.autoscale(holding).cost;
    }
  }
  for (const auto& [key, hour] : hours) {
    const double covered = std::min(hour.cover, hour.payg.known);
    const double spent = hour.fee * share_of(covered, hour.cover);
    const double discount = share_of(covered - spent, hour.payg.known);
    for (Stretch* stretch : hour.stretches) stretch->payg_rate.known *= 1 - discount;
    book_unspent(key.first, hour.window, {left_of(hour.fee, spent), hour.payg.unpriced}, buckets,
                 held.unspent_fees);
  }
}

}  // namespace slotwise::cost
