#pragma once

#include <map>
#include <string>

#include "analysis/selection.h"

namespace slotwise::analysis {

// Use wavers around a limit, so anything above this share of the ceiling is at the ceiling.
constexpr double kAtCeiling = 0.95;

// By reservation ID, the seconds of the window in which it was at its ceiling: its baseline, its
// autoscale maximum and the idle slots that its pool could lend it. Filters do not apply.
std::map<std::string, WindowSet, std::less<>> time_at_ceiling(const Selection& selection);

}  // namespace slotwise::analysis
