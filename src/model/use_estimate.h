#pragma once

#include <vector>

#include "model/job.h"
#include "model/steady_seconds.h"

namespace slotwise {

// Replaces `seconds` with those of a job that has no timeline rows: its wait, then its slot time
// spread by its own `timeline` samples, else evenly. They add up to total_slot_ms exactly. An
// unfinished job runs or waits until `until`.
void estimate_seconds(const Job& job, Micros until, std::vector<SteadySeconds>& seconds);

}  // namespace slotwise
