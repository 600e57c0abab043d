#pragma once

#include "cost/waste.h"

namespace slotwise::cost {

// The `count` queries whose bursts caused the most hold, dearest first. The hold that follows a
// rise of the autoscaler is shared among the jobs whose use rose with it, by how far each rose.
Table read_bursts(const analysis::Selection& selection, const Waste& waste, size_t count);

}  // namespace slotwise::cost
