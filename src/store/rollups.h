#pragma once

#include "base/request.h"
#include "base/window_set.h"
#include "store/database.h"

namespace slotwise::store {

// Makes every rollup of job_use agree with it again, for the hours that `touched` reaches.
void rebuild_rollups(Connection& connection, const WindowSet& touched, const Progress& progress);

// `windows` widened to multiples of `grain`, in few pieces, none too long to hold in memory.
std::vector<Window> rebuild_pieces(const WindowSet& windows, Second grain);

}  // namespace slotwise::store
