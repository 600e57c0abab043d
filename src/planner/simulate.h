#pragma once

#include "base/answer.h"
#include "base/request.h"
#include "store/store.h"

namespace slotwise::planner {

// Replays a window under a scenario. With none, it is the backtest.
Answer simulate(store::Reader& reader, const Request& request);

}  // namespace slotwise::planner
