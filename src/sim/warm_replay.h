#pragma once

#include "sim/replay.h"

namespace slotwise::sim {

// The time just before a replay, with the reservations in the same places.
struct WarmUp {
  std::vector<const Load*> loads;
  std::vector<Stretch> stretches;
};

// A full replay whose autoscalers start as the warm-up leaves them. No work is carried over.
std::vector<Outcome> replay_after(const WarmUp& warm_up, std::span<const Load* const> loads,
                                  std::span<const Stretch> stretches);

}  // namespace slotwise::sim
