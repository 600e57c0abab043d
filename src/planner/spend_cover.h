#pragma once

#include <map>
#include <span>

#include "planner/trials.h"

namespace slotwise::planner {

// The pay-as-you-go cost of one hour, of which only some seconds may be covered.
struct Spend {
  double cost = 0;
  double covered_share = 0;

  double hourly() const { return cost / covered_share; }
};

using SpendByHour = std::map<Second, Spend>;

enum class Young : uint8_t { included, left_out };  // reservations that are too new to plan

// From a full replay under a tariff with nothing left on offer.
SpendByHour payg_spend(const Trials& trials, const Sizes& sizes, const Tariff& tariff,
                       std::span<const sim::Outcome> outcomes, Young young);
double mean_hourly(const SpendByHour& hours);

// What the spend-based commitments already held do to the cost of one pool. They serve all pools
// of a location, so a pool has what the others leave of each hour's cover.
class SpendCover {
 public:
  SpendCover() = default;
  // `own` is the pool's spending today, and `others` that of the rest as planned so far.
  SpendCover(double hourly_cover, const SpendByHour& own, std::span<const SpendByHour> others);

  bool empty() const { return left_.empty(); }
  double hourly_relief(const SpendByHour& spend) const;  // the spending that the fees pay for

  double hourly_charge = 0;  // the pool's part of the fees

 private:
  std::map<Second, double> left_;
};

}  // namespace slotwise::planner
