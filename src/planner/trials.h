#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <tuple>
#include <vector>

#include "planner/memo.h"
#include "planner/sizes.h"
#include "planner/tariff.h"
#include "sim/lanes.h"
#include "sim/replay.h"

namespace slotwise::planner {

// So long before its window a replay starts, to find the autoscaled slots still held then.
constexpr Second kWarmUp = kHour;

// The work of a pool's reservations, by place.
struct PoolLoads {
  std::vector<const sim::Load*> loads;
  std::vector<const sim::Load*> warm_up;  // with the demand just before `covered`; may be empty
  WindowSet covered;                      // the time that the loads tell about
  std::vector<Second> starts;             // when each came to exist; may be empty

  bool operator==(const PoolLoads&) const = default;
};

// What a search was asked: the tariff, the delay limits and whether to turn on fluid scaling.
using SearchKey = std::tuple<Tariff, std::vector<double>, bool>;

// One pool's history, to be tried under other sizes. Results are remembered for each set of
// reservations that affect each other, so changing one that stands alone replays only that one.
// Any thread may call it.
class Trials {
 public:
  Trials(PoolLoads history, sim::PoolSettings today);

  const PoolLoads& history() const { return history_; }
  const std::vector<const sim::Load*>& loads() const { return history_.loads; }
  const sim::PoolSettings& today() const { return today_; }
  const WindowSet& covered() const { return history_.covered; }
  const std::vector<std::vector<size_t>>& sets() const { return sets_; }
  const std::vector<Second>& starts() const { return history_.starts; }
  Second lived_seconds(size_t place) const { return lived_seconds_[place]; }  // of covered time
  // It did not exist for all the covered time, so the search leaves it as it is.
  bool is_young(size_t place) const {
    return history_.starts[place] > history_.covered.hull().from;
  }
  bool is_frozen(size_t place) const;
  Sizes sizes_today() const;
  int64_t billed_baseline(const Sizes& sizes) const;
  bool is_large_and_shared() const;  // so that it is worth screening a sample first
  int64_t replay_work() const;       // about the steps that one replay of the whole pool takes

  // A full replay has usage for each of periods(); the other kinds have one stretch.
  std::vector<sim::Outcome> replay(const Sizes& sizes, const Tariff& tariff, sim::Replay kind);
  const std::vector<Window>& periods() const { return periods_; }  // none crosses a UTC hour
  // With `sampled`, it replays a seventh of the time and scales the results up.
  std::vector<sim::Screening> screen(std::span<const Sizes> candidates, const Tariff& tariff,
                                     bool sampled);

  // The part of a candidate that concerns one of sets().
  sim::Candidate candidate(const Sizes& sizes, const Tariff& tariff, size_t set) const;
  sim::ScreenedPool screened_pool(size_t set) const;

  Memo<SearchKey, Choice> searches;

  double mean_slots(double slot_seconds) const;                // over covered time
  double mean_slots(double slot_seconds, size_t place) const;  // over the part that it lived
  double hourly_cost(const Sizes& sizes, const Tariff& tariff,
                     std::span<const sim::Outcome> outcomes) const;

 private:
  using Key = std::pair<size_t, sim::Candidate>;  // the set, and its settings
  using Outcomes = std::shared_ptr<const std::vector<sim::Outcome>>;

  sim::PoolSettings settings(const Sizes& sizes, const Tariff& tariff) const;
  Outcomes replay_set(const Sizes& sizes, const Tariff& tariff, sim::Replay kind, size_t set);

  PoolLoads history_;
  sim::PoolSettings today_;

  std::vector<Second> lived_seconds_;
  std::vector<Window> periods_;
  WindowSet sample_;
  std::vector<std::vector<size_t>> sets_;
  std::mutex mutex_;
  std::array<Memo<Key, Outcomes>, 3> replayed_;             // by sim::Replay
  std::map<bool, std::map<Key, sim::Screening>> screened_;  // by whether sampled
};

}  // namespace slotwise::planner
