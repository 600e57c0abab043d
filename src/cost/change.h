#pragma once

#include "analysis/selection.h"

namespace slotwise::cost {

// The period that a selection is compared with: --against-month, --against-from and --against-to,
// or else the invoice month or the equally long period before it.
analysis::Selection compared_period(const analysis::Selection& selection);

}  // namespace slotwise::cost
