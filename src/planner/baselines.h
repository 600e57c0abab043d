#pragma once

#include "planner/sizes.h"
#include "planner/tariff.h"
#include "planner/trials.h"

namespace slotwise::planner {

// Moves baselines up, down and between reservations while screening finds that cheaper, in steps
// that shrink to 50 slots. Each reservation keeps its total size.
Sizes fit_baselines(Trials& trials, const Tariff& tariff, const Sizes& start);

}  // namespace slotwise::planner
