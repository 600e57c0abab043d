#pragma once

#include <vector>

#include "model/job.h"

namespace slotwise {

// The seconds of a job that has no timeline rows: its wait, then its slot time spread by its own
// `timeline` samples, else evenly. They add up to total_slot_ms exactly. An unfinished job runs or
// waits until `until`.
std::vector<JobSecond> estimate_seconds(const Job& job, Micros until);

}  // namespace slotwise
