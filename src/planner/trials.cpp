#include "planner/trials.h"

#include <algorithm>
#include <set>

#include "base/parallel.h"

namespace slotwise::planner {
namespace {

// A server keeps a Trials for as long as its store is unchanged, so its memory is bounded.
constexpr size_t kMostRememberedUsages = 2'000'000;
constexpr size_t kMostRememberedCandidates = 50'000;

// Ten minutes in every seventy fall on each part of the hour and the day in turn.
constexpr Second kSampleLength = 10 * kMinute;
constexpr int kSampleStride = 7;
constexpr int64_t kWorthSampling = 5'000'000;  // of replay work

WindowSet sample_of(Window window) {
  WindowSet sample;
  for (Second from = window.from; from < window.to; from += kSampleLength * kSampleStride) {
    sample.add(window.clip({from, from + kSampleLength}));
  }
  return sample;
}

std::vector<Window> cut_into_periods(Window window) {
  const Second step = window.seconds() > 2 * kDay ? kHour : 5 * kMinute;
  std::vector<Window> periods;
  for (Second from = floor_to(window.from, step); from < window.to; from += step) {
    periods.push_back(window.clip({from, from + step}));
  }
  return periods;
}

// Fluid scaling never changes a delay, and alone, neither does the split of the ceiling.
void keep_what_delays(sim::Candidate& candidate) {
  for (sim::Limits& limits : candidate.reservations) {
    limits.fluid = false;
    if (candidate.reservations.size() == 1 && !limits.borrows) limits = {limits.assured()};
  }
}

}  // namespace

Trials::Trials(PoolLoads history, sim::PoolSettings today)
    : history_(std::move(history)),
      today_(std::move(today)),
      periods_(cut_into_periods(covered().hull())),
      sample_(sample_of(covered().hull())) {
  const sim::Stretch whole{covered().hull(), std::make_shared<sim::PoolSettings>(today_)};
  sets_ = sim::coupled_places({&whole, 1});
  history_.starts.resize(loads().size());
  for (const Second start : starts())
    lived_seconds_.push_back(covered().seconds_in({start, kForever}));
}

// The secondary of a failover mirrors its primary.
bool Trials::is_frozen(size_t place) const {
  return is_young(place) || !today_.reservations[place].settings.baseline_billed;
}

Sizes Trials::sizes_today() const {
  Sizes sizes(today_.reservations.size());
  std::ranges::transform(today_.reservations, sizes.begin(), Size::of);
  return sizes;
}

int64_t Trials::billed_baseline(const Sizes& sizes) const {
  int64_t slots = 0;
  for (size_t place = 0; place < sizes.size(); ++place) {
    if (today_.reservations[place].settings.baseline_billed) slots += sizes[place].baseline;
  }
  return slots;
}

int64_t Trials::replay_work() const {
  int64_t steps = 0;
  for (const sim::Load* load : loads()) {
    steps += load->demand().busy_minutes() * kMinute + load->job_seconds();
  }
  return steps;
}

bool Trials::is_large_and_shared() const {
  return sets_.size() == 1 && sets_[0].size() > 1 && replay_work() > kWorthSampling;
}

double Trials::mean_slots(double slot_seconds) const {
  return slot_seconds / static_cast<double>(covered().seconds());
}

double Trials::mean_slots(double slot_seconds, size_t place) const {
  return slot_seconds / static_cast<double>(std::max<Second>(1, lived_seconds_[place]));
}

double Trials::hourly_cost(const Sizes& sizes, const Tariff& tariff,
                           std::span<const sim::Outcome> outcomes) const {
  double slots = 0;
  for (size_t place = 0; place < outcomes.size(); ++place) {
    slots += mean_slots(static_cast<double>(outcomes[place].total().autoscale_slot_seconds), place);
  }
  return tariff.hourly_cost(billed_baseline(sizes)) + slots * tariff.payg_slot_hour;
}

sim::PoolSettings Trials::settings(const Sizes& sizes, const Tariff& tariff) const {
  sim::PoolSettings pool = today_;
  pool.committed_slots = tariff.sunk_slots;
  for (size_t place = 0; place < sizes.size(); ++place) {
    pool.reservations[place] = sizes[place].applied_to(today_.reservations[place]);
  }
  return pool;
}

sim::Candidate Trials::candidate(const Sizes& sizes, const Tariff& tariff, size_t set) const {
  sim::Candidate candidate;
  int64_t spare_slots = tariff.sunk_slots;
  for (const size_t place : sets_[set]) {
    sim::Limits& limits = candidate.reservations.emplace_back(
        sim::Limits::of(sizes[place].applied_to(today_.reservations[place])));
    // All maxima that clear the peak come to the same.
    int64_t peak_ms = loads()[place]->demand().peak_ms();
    if (!history_.warm_up.empty())
      peak_ms = std::max(peak_ms, history_.warm_up[place]->demand().peak_ms());
    const int64_t above_ms = std::max<int64_t>(0, peak_ms - limits.baseline * sim::kMsPerSlot);
    limits.autoscale = std::min(limits.autoscale, sim::slots_to_serve(above_ms));
    spare_slots -= sizes[place].baseline;
  }
  if (std::ranges::any_of(candidate.reservations, &sim::Limits::borrows)) {
    candidate.spare_slots = std::max<int64_t>(0, spare_slots);
  }
  return candidate;
}

sim::ScreenedPool Trials::screened_pool(size_t set) const {
  sim::ScreenedPool pool{{}, WindowSet(covered().hull()), today_.reservation_fairness};
  for (const size_t place : sets_[set]) pool.demands.push_back(&loads()[place]->demand());
  return pool;
}

Trials::Outcomes Trials::replay_set(const Sizes& sizes, const Tariff& tariff, sim::Replay kind,
                                    size_t set) {
  Key key{set, candidate(sizes, tariff, set)};
  if (kind == sim::Replay::delays) keep_what_delays(key.second);
  const Window hull = covered().hull();
  const size_t usages = (kind == sim::Replay::full ? periods_.size() : 1) * sets_[set].size();
  const size_t most = std::min(kMostRememberedCandidates, kMostRememberedUsages / usages);
  return replayed_.at(static_cast<size_t>(kind)).get(key, most, [&] {
    const auto steady = std::make_shared<sim::PoolSettings>(settings(sizes, tariff));
    std::vector<sim::Stretch> stretches;
    for (const Window window : kind == sim::Replay::full ? periods_ : std::vector{hull}) {
      stretches.push_back({window, steady});
    }
    sim::WarmUp warm_up{history_.warm_up};
    if (!warm_up.loads.empty() && kind != sim::Replay::delays) {
      warm_up.stretches = {{{std::max<Second>(0, hull.from - kWarmUp), hull.from}, steady}};
    }
    return std::make_shared<const std::vector<sim::Outcome>>(
        sim::replay_together(loads(), stretches, sets_[set], kind, warm_up));
  });
}

std::vector<sim::Outcome> Trials::replay(const Sizes& sizes, const Tariff& tariff,
                                         sim::Replay kind) {
  std::vector<sim::Outcome> outcomes(sizes.size());
  run_in_parallel(sets_.size(), [&](size_t set) {
    std::ranges::copy(*replay_set(sizes, tariff, kind, set),
                      outcomes.begin() + static_cast<ptrdiff_t>(sets_[set].front()));
  });
  return outcomes;
}

std::vector<sim::Screening> Trials::screen(std::span<const Sizes> candidates, const Tariff& tariff,
                                           bool sampled) {
  std::map<Key, sim::Screening> needed;
  std::vector<const sim::Screening*> parts;  // by candidate, then by set
  for (const Sizes& sizes : candidates) {
    for (size_t set = 0; set < sets_.size(); ++set) {
      parts.push_back(&needed[{set, candidate(sizes, tariff, set)}]);
    }
  }

  std::vector<std::pair<size_t, std::vector<sim::Candidate>>> batches;
  std::unique_lock lock(mutex_);
  std::map<Key, sim::Screening>& screened = screened_[sampled];
  for (auto& [key, screening] : needed) {
    if (const auto known = screened.find(key); known != screened.end()) {
      screening = known->second;
      continue;
    }
    if (batches.empty() || batches.back().first != key.first ||
        batches.back().second.size() == sim::kMostLanes) {
      batches.push_back({key.first, {}});
    }
    batches.back().second.push_back(key.second);
  }
  lock.unlock();
  run_in_parallel(batches.size(), [&](size_t batch) {
    const auto& [set, batched] = batches[batch];
    sim::ScreenedPool pool = screened_pool(set);
    if (sampled) pool.windows = sample_;
    const std::vector<sim::Screening> results = sim::screen(pool, batched);
    for (size_t i = 0; i < results.size(); ++i) needed.at({set, batched[i]}) = results[i];
  });
  lock.lock();
  if (screened.size() > kMostRememberedCandidates) screened.clear();
  screened.insert(needed.begin(), needed.end());
  lock.unlock();

  const double scale = sampled ? kSampleStride : 1;
  std::vector<sim::Screening> sums(candidates.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    sim::Screening& sum = sums[i / sets_.size()];
    sum.autoscale += parts[i]->autoscale * scale;
    sum.borrowed += parts[i]->borrowed * scale;
    sum.unserved += parts[i]->unserved;
  }
  return sums;
}

}  // namespace slotwise::planner
