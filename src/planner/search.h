#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "planner/bounds.h"
#include "planner/sizes.h"
#include "planner/tariff.h"
#include "planner/trials.h"

namespace slotwise::planner {

struct Goal {
  std::vector<double> delay_limits;  // for each place; see sim::Delays::within
  bool may_turn_on_fluid = true;
  std::function<void()> check_cancelled = [] {};
};

// Looks for the cheapest sizes of a pool that meet the goal. Screening in vector lanes chooses
// the baselines, replays job by job choose the maxima, and only such a replay judges a choice.
class Search {
 public:
  Search(Trials& trials, Tariff tariff, Goal goal);

  // Never dearer than today's sizes if those meet the limits.
  Choice best();
  // The best baselines under maxima that delay nothing.
  Sizes without_delay();
  // Quicker, from sizes that were good under another tariff.
  Choice refit(const Sizes& start);

 private:
  Choice search();
  Choice judge(const Sizes& sizes, sim::Replay kind = sim::Replay::trial);
  void consider(const Sizes& sizes, Choice& best);
  bool keeps_up(const Sizes& sizes, size_t place) const;
  bool meets_limit(const Sizes& sizes, size_t place, const sim::Outcome& outcome) const;
  std::vector<bool> limits_met(const Sizes& sizes);
  Sizes with_fluid(Sizes sizes) const;
  Sizes fitted_without_delay(Sizes sizes);
  Sizes tightened(Sizes sizes, std::optional<size_t> left_wide = {});
  Sizes widened_to_limits(Sizes sizes);
  std::vector<Sizes> neighbours(const Sizes& sizes, int64_t steps) const;
  void polish(Choice& best);
  Sizes with_maxima_of_today(Sizes sizes) const;
  Choice with_headroom(const Choice& choice);
  Choice without_idle_fluid(Choice choice);

  Trials* trials_;
  Tariff tariff_;
  Goal goal_;
  std::vector<Bounds> bounds_;
};

}  // namespace slotwise::planner
