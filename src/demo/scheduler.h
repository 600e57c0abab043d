#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "demo/run.h"
#include "sim/slot_pool.h"

namespace slotwise::demo {

using MinuteLevels = std::array<int64_t, kMinute>;  // autoscaled slots in each second

// Runs the jobs of one pool's reservations, second by second, under BigQuery's rules.
class Scheduler {
 public:
  using RunVisitor = std::function<void(const Run&)>;

  // A null reservation stands for Google's own slots, on which on-demand jobs and loads run.
  Scheduler(const std::vector<const Reservation*>& reservations, int64_t committed_slots,
            RunVisitor finished);

  // Returns false if the reservation is not one of this pool's.
  bool submit(const Submission& submission, const Reservation* reservation);
  void run_minute(Window minute);  // or the start of one

  struct Lane {
    const Reservation* reservation = nullptr;
    std::vector<Run> running;  // by project
    std::vector<Run> queued;
    std::vector<sim::Share> shares;  // one for each running job
    MinuteLevels levels{};           // of the last minute
  };
  const std::vector<Lane>& lanes() const { return lanes_; }

 private:
  struct Arrival {
    const Submission* submission;
    size_t index;
    Lane* lane;
  };

  void configure(Second time);
  bool is_idle() const;
  void admit_arrivals(Second now);
  void run_second(Second now);
  void finish(const Run& run, Lane& lane);

  std::vector<Lane> lanes_;
  std::multimap<Second, Arrival> arrivals_;
  std::vector<sim::Claim> claims_;
  sim::PoolSettings settings_;
  sim::SlotPool pool_;
  sim::FairScheduler fair_;
  RunVisitor finished_;
  Random random_{1};
};

}  // namespace slotwise::demo
