#pragma once

#include "model/job.h"

namespace slotwise {

// Two sightings of one job as one. The more advanced wins, or else `newer`, and the other fills its
// gaps. The result borrows the text of both.
Job merge_sightings(const Job& older, const Job& newer);

}  // namespace slotwise
