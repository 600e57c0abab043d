#pragma once

#include "analysis/selection.h"
#include "store/capacity_history.h"

namespace slotwise::analysis {

// The autoscaled slots that nothing records, from a replay of recorded use under the recorded
// settings, clipped to the selection's window. Filters do not apply. Each UTC day is replayed
// from an hour before it, so the levels do not depend on the window.
store::AutoscaleByReservation estimate_autoscale(const Selection& selection);

}  // namespace slotwise::analysis
