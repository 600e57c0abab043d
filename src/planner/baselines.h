#pragma once

#include "planner/sizes.h"
#include "planner/tariff.h"
#include "planner/trials.h"

namespace slotwise::planner {

enum class Reach : uint8_t { near, far };  // whether to start with small steps or large ones

// Moves baselines up, down and between reservations while screening finds that cheaper, in steps
// that shrink to 50 slots. Each reservation keeps its total size.
Sizes fit_baselines(Trials& trials, const Tariff& tariff, const Sizes& start, Reach reach);

}  // namespace slotwise::planner
