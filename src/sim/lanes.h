#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/window_set.h"
#include "sim/demand.h"
#include "sim/slot_pool.h"

namespace slotwise::sim {

// Settings for reservations that are replayed together.
struct Candidate {
  std::vector<Limits> reservations;
  int64_t spare_slots = 0;  // committed beyond all baselines

  auto operator<=>(const Candidate&) const = default;
};

// Slot-seconds, summed over a candidate's reservations.
struct Screening {
  double autoscale = 0;
  double borrowed = 0;
  double unserved = 0;  // at the end

  bool operator==(const Screening&) const = default;
};

struct ScreenedPool {
  std::vector<const Demand*> demands;  // one for each reservation of a candidate
  WindowSet windows;                   // replayed as if they followed each other
  bool reservation_fairness = false;
};

// A quick replay of many candidates, side by side in the widest vectors that the processor has.
// Unlike replay(), it rounds demand up to whole slots, ignores reservation groups and carries
// unserved work forward as one backlog, so it knows nothing of delays.
std::vector<Screening> screen(const ScreenedPool& pool, std::span<const Candidate> candidates);

constexpr size_t kMostLanes = 16;

}  // namespace slotwise::sim
