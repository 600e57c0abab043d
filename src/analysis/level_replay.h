#pragma once

#include <span>
#include <vector>

#include "analysis/pool_history.h"
#include "sim/autoscaler.h"
#include "store/demand.h"

namespace slotwise::analysis {

// Replays one pool's autoscalers under its recorded use. That use was all served, so nothing waits,
// and only the seconds in which a reservation passes its baseline need any work.
class LevelReplay {
 public:
  explicit LevelReplay(const PoolHistory& history);

  // Hours come in time order. Those of other pools are ignored.
  void add(const store::DemandHour& demand);
  // The levels above 0, for each of the pool's reservations.
  std::vector<std::vector<AutoscaleSpan>> finish() &&;

 private:
  struct Member {
    std::vector<store::DemandSecond> demand;  // in this hour
    sim::Limits limits;
    sim::Autoscaler autoscaler;
    Second next = 0;  // the first second that the autoscaler has not seen
    std::vector<AutoscaleSpan> levels;

    void add(std::span<const store::DemandSecond> seconds);
    std::span<const store::DemandSecond> demand_in(Window window) const;
    bool passes_baseline(const store::DemandSecond& second) const;
    void want(Second now, int64_t slot_ms, int64_t borrowed_ms);
    void rest_until(Second time);
    void step(Second now, int64_t unmet_ms);
  };

  void enter_stretch();
  void replay_until(Second end);
  void replay_borrowers(Window window);

  const PoolHistory& history_;
  std::vector<Member> members_;
  size_t stretch_ = 0;
  Second hour_ = 0;
  sim::SlotPool pool_;
  std::vector<std::vector<sim::Claim>> claims_;  // by second of the hour
};

}  // namespace slotwise::analysis
