#include "planner/search.h"

#include <algorithm>
#include <set>

#include "planner/baselines.h"

namespace slotwise::planner {
namespace {

using sim::kSlotStep;

constexpr size_t kMostRememberedSearches = 1000;
// Delays that save less than this share of the cost hardly move the best baselines.
constexpr double kWorthRefitting = 0.01;
// Lowering maxima takes away headroom, which is not worth less than this share of the pool's cost.
constexpr double kWorthLowering = 0.002;
// Polishing stops after this much replay work, so it is for small pools and short histories.
constexpr int64_t kPolishWork = 40'000'000;
constexpr int64_t kFarthestPolishSteps = 5;
constexpr size_t kMostForTwoGivers = 4;  // reservations
constexpr int64_t kOverheadWork = 100;   // of a replay, for each reservation

}  // namespace

Search::Search(Trials& trials, Tariff tariff, Goal goal)
    : trials_(&trials),
      tariff_(std::move(tariff)),
      goal_(std::move(goal)),
      bounds_(Bounds::of(trials)) {}

// Slots below the mean load only seem to do because the window ends: a job that spans it finishes
// a little late, on baselines that are not counted, while in life the backlog would grow forever.
bool Search::keeps_up(const Sizes& sizes, size_t place) const {
  const auto spare_slots = [&](size_t one) {
    const auto used_ms = static_cast<double>(trials_->loads()[one]->demand().total_ms());
    return static_cast<double>(sizes[one].total()) - trials_->mean_slots(used_ms / sim::kMsPerSlot);
  };
  double spare = spare_slots(place);
  if (spare >= 0) return true;
  if (!sim::Limits::of(trials_->today().reservations[place]).borrows) return false;
  int64_t unassigned = tariff_.sunk_slots;
  for (size_t other = 0; other < sizes.size(); ++other) {
    unassigned -= sizes[other].baseline;
    // Only baselines are lent.
    if (other != place) spare += std::min<double>(spare_slots(other), sizes[other].baseline);
  }
  return spare + static_cast<double>(std::max<int64_t>(0, unassigned)) >= 0;
}

bool Search::meets_limit(const Sizes& sizes, size_t place, const sim::Outcome& outcome) const {
  return (outcome.delays.within(goal_.delay_limits[place]) && keeps_up(sizes, place)) ||
         bounds_[place].is_widest(sizes[place]);
}

Choice Search::judge(const Sizes& sizes, sim::Replay kind) {
  goal_.check_cancelled();
  const std::vector<sim::Outcome> outcomes = trials_->replay(sizes, tariff_, kind);
  Choice choice{sizes, trials_->hourly_cost(sizes, tariff_, outcomes), true};
  for (size_t place = 0; place < sizes.size(); ++place) {
    choice.meets_limits &= meets_limit(sizes, place, outcomes[place]);
  }
  return choice;
}

void Search::consider(const Sizes& sizes, Choice& best) {
  const double fixed_cost = tariff_.hourly_cost(trials_->billed_baseline(sizes));
  if (best.meets_limits && fixed_cost >= best.hourly_cost) return;
  Choice choice = judge(sizes);
  if (choice.beats(best)) best = std::move(choice);
}

std::vector<bool> Search::limits_met(const Sizes& sizes) {
  goal_.check_cancelled();
  const std::vector<sim::Outcome> outcomes = trials_->replay(sizes, tariff_, sim::Replay::delays);
  std::vector<bool> met(sizes.size());
  for (size_t place = 0; place < sizes.size(); ++place) {
    met[place] = meets_limit(sizes, place, outcomes[place]);
  }
  return met;
}

// Bisects for the smallest size that meets the limit, for all reservations in the same replays.
Sizes Search::tightened(Sizes sizes, std::optional<size_t> left_wide) {
  std::vector<int64_t> low;
  std::vector<int64_t> high;  // known to be enough
  for (size_t place = 0; place < sizes.size(); ++place) {
    const Bounds& bounds = bounds_[place];
    low.push_back(bounds.assured(bounds.assuring(sizes[place], 0)));
    high.push_back(bounds.assured(bounds.widest(sizes[place])));
  }
  if (left_wide) low[*left_wide] = high[*left_wide];
  const auto middle = [&](size_t place) {
    return low[place] + floor_to((high[place] - low[place]) / 2, kSlotStep);
  };
  while (true) {
    for (size_t place = 0; place < sizes.size(); ++place) {
      sizes[place] = bounds_[place].assuring(sizes[place], middle(place));
    }
    if (low == high) return widened_to_limits(sizes);
    const std::vector<bool> met = limits_met(sizes);
    for (size_t place = 0; place < sizes.size(); ++place) {
      if (met[place]) {
        high[place] = middle(place);
      } else {
        low[place] = std::min(high[place], middle(place) + kSlotStep);
      }
    }
  }
}

// Reservations that borrow slow each other, so sizes that were enough in turn may not be together.
Sizes Search::widened_to_limits(Sizes sizes) {
  for (int64_t step = kSlotStep;; step = ceil_to(step + step / 4, kSlotStep)) {
    const std::vector<bool> met = limits_met(sizes);
    if (!std::ranges::contains(met, false)) return sizes;
    for (size_t place = 0; place < sizes.size(); ++place) {
      const Bounds& bounds = bounds_[place];
      if (met[place]) continue;
      sizes[place] = bounds.assuring(
          sizes[place], std::min(bounds.peak_slots(), bounds.assured(sizes[place]) + step));
    }
  }
}

// Those in which one baseline is `steps` higher or lower, or others give it about so many.
std::vector<Sizes> Search::neighbours(const Sizes& sizes, int64_t steps) const {
  std::set<Sizes> found;
  const auto changed = [&](Sizes from, size_t place, int64_t baseline_steps, int64_t total_steps) {
    Size& size = from[place];
    size = bounds_[place].fit(size.baseline + baseline_steps * kSlotStep,
                              size.total() + total_steps * kSlotStep, size.fluid);
    return from;
  };
  const int64_t total_range = steps == 1 ? 2 : 0;
  for (size_t place = 0; place < sizes.size(); ++place) {
    for (int64_t total = -total_range; total <= total_range; ++total) {
      for (const int64_t baseline : {-steps, int64_t{0}, steps}) {
        found.insert(changed(sizes, place, baseline, total));
      }
    }
    for (size_t giver = 0; giver < sizes.size(); ++giver) {
      if (giver == place) continue;
      found.insert(changed(changed(sizes, giver, -steps, -steps), place, steps, steps));
      for (const int64_t taken : {steps - 1, steps, steps + 1}) {
        const Sizes raised = changed(sizes, place, taken, 0);
        found.insert(changed(raised, giver, -steps, 0));
        for (size_t other = 0; other < sizes.size() && sizes.size() <= kMostForTwoGivers; ++other) {
          if (other == place || other == giver) continue;
          found.insert(changed(changed(raised, giver, 1 - steps, 0), other, -1, 0));
        }
      }
    }
  }
  found.erase(sizes);
  return {found.begin(), found.end()};
}

// Screening misjudges delayed work a little, and a lower maximum is not always cheaper.
void Search::polish(Choice& best) {
  const auto sets = std::ssize(trials_->sets());
  const bool shares = sets == 1 && best.sizes.size() > 1;
  const int64_t work_each = (shares ? 1 + std::ssize(best.sizes) : 1) *
                            (kOverheadWork * std::ssize(best.sizes) +
                             trials_->replay_work() / std::max<int64_t>(1, sets));
  int64_t work_left = kPolishWork;
  for (int64_t steps = 1; steps <= kFarthestPolishSteps; ++steps) {
    if (work_each * std::ssize(best.sizes) * std::ssize(best.sizes) > work_left) return;
    const Sizes before = best.sizes;
    const std::vector<Sizes> nearby = neighbours(before, steps);
    work_left -= work_each * std::ssize(nearby);
    if (work_left < 0) return;
    for (const Sizes& sizes : nearby) {
      consider(sizes, best);
      // Another baseline changes what the others can borrow, and so the maxima that they need.
      if (shares && !std::ranges::equal(sizes, before, {}, &Size::baseline, &Size::baseline)) {
        consider(tightened(sizes), best);
        // One whose jobs are never late may leave the others more to borrow.
        for (size_t place = 0; place < sizes.size(); ++place)
          consider(tightened(sizes, place), best);
      }
    }
    if (best.sizes != before) steps = 0;
  }
}

Sizes Search::with_maxima_of_today(Sizes sizes) const {
  const Sizes today = trials_->sizes_today();
  for (size_t place = 0; place < sizes.size(); ++place) {
    Size& size = sizes[place];
    if (size.total() >= today[place].total()) continue;
    // Today's maximum will do on a lower baseline too, as long as it clears the peak.
    const Size same_extra{size.baseline, today[place].extra, size.fluid};
    const bool will_do = size.baseline < today[place].baseline &&
                         trials_->today().reservations[place].settings.scaling_mode.empty() &&
                         bounds_[place].is_widest(same_extra);
    size = size.baseline == today[place].baseline || will_do
               ? same_extra
               : bounds_[place].fit(size.baseline, today[place].total(), size.fluid);
  }
  return sizes;
}

// Puts back today's maxima where lowering them saves next to nothing: all, or else some.
Choice Search::with_headroom(const Choice& choice) {
  const double hourly_margin = choice.hourly_cost * kWorthLowering;
  const auto will_do = [&](const Choice& other) {
    return other.meets_limits && other.hourly_cost <= choice.hourly_cost + hourly_margin;
  };
  Choice roomy = judge(with_maxima_of_today(choice.sizes));
  if (will_do(roomy)) return roomy;

  const auto with = trials_->replay(choice.sizes, tariff_, sim::Replay::trial);
  const auto without = trials_->replay(roomy.sizes, tariff_, sim::Replay::trial);
  const double most_slots =
      hourly_margin / tariff_.payg_slot_hour / static_cast<double>(with.size());
  for (size_t place = 0; place < with.size(); ++place) {
    const int64_t saved =
        without[place].total().autoscale_slot_seconds - with[place].total().autoscale_slot_seconds;
    if (trials_->mean_slots(static_cast<double>(saved)) > most_slots)
      roomy.sizes[place] = choice.sizes[place];
  }
  roomy = judge(roomy.sizes, sim::Replay::full);  // which the winner needs anyway
  return will_do(roomy) ? roomy : choice;
}

Choice Search::without_idle_fluid(Choice choice) {
  const auto outcomes = trials_->replay(choice.sizes, tariff_, sim::Replay::full);
  for (size_t place = 0; place < outcomes.size(); ++place) {
    if (!outcomes[place].cut_a_hold)
      choice.sizes[place].fluid = trials_->today().reservations[place].fluid;
  }
  return choice;
}

// With maxima that delay nothing, screening is all but exact.
Sizes Search::fitted_without_delay(Sizes sizes) {
  for (size_t place = 0; place < sizes.size(); ++place) {
    sizes[place] = bounds_[place].widest(sizes[place]);
  }
  return fit_baselines(*trials_, tariff_, sizes, Reach::far);
}

// Fluid scaling never costs more and delays nothing, so it is tried everywhere at once.
Sizes Search::with_fluid(Sizes sizes) const {
  for (size_t place = 0; place < sizes.size(); ++place) {
    sizes[place].fluid |= goal_.may_turn_on_fluid && !trials_->is_frozen(place);
  }
  return sizes;
}

Choice Search::refit(const Sizes& start) {
  Choice best = judge(tightened(fitted_without_delay(with_fluid(start))), sim::Replay::full);
  consider(start, best);
  polish(best);
  return best;
}

Sizes Search::without_delay() {
  const SearchKey key{tariff_, {}, goal_.may_turn_on_fluid};
  const auto fit = [&] { return Choice{fitted_without_delay(with_fluid(trials_->sizes_today()))}; };
  return trials_->searches.get(key, kMostRememberedSearches, fit).sizes;
}

Choice Search::best() {
  if (bounds_.empty()) return judge({});
  const SearchKey key{tariff_, goal_.delay_limits, goal_.may_turn_on_fluid};
  return trials_->searches.get(key, kMostRememberedSearches, [&] { return search(); });
}

Choice Search::search() {
  const Choice today = judge(trials_->sizes_today(), sim::Replay::full);
  const Choice widest = judge(without_delay());
  const Choice tight = judge(tightened(widest.sizes));
  Choice best = tight.beats(widest) ? tight : widest;
  if (tariff_.hourly_cost(trials_->billed_baseline(today.sizes)) <= best.hourly_cost) {
    const Choice fluid = judge(with_fluid(today.sizes));
    if (!best.beats(fluid)) best = fluid;  // on equal cost, the smaller change wins
  }
  // Lower maxima push work into quiet seconds, which can make another baseline pay.
  if (!trials_->is_large_and_shared() ||
      tight.hourly_cost < widest.hourly_cost * (1 - kWorthRefitting)) {
    const Sizes refitted = fit_baselines(*trials_, tariff_, tight.sizes, Reach::near);
    if (refitted != tight.sizes) consider(tightened(refitted), best);
  }
  polish(best);
  best = without_idle_fluid(with_headroom(best));
  return best.beats(today) ? best : today;
}

}  // namespace slotwise::planner
