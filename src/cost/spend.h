#pragma once

#include "cost/held_capacity.h"

namespace slotwise::cost {

// A spend-based commitment settles by the hour. Where there is one, this is the selection's window
// widened to whole hours, so that a second costs the same in every window that holds it.
Window settled_hours(const analysis::Selection& selection, const Prices& prices);

// Lowers the pay-as-you-go rate of each hour by what its fees pay for, and books the fees that
// the hour leaves unspent. The stretches fill `settled`, and none crosses an hour with a fee.
void apply_spend_commitments(const Prices& prices, Window settled, const analysis::Buckets& buckets,
                             HeldCapacity& held);

}  // namespace slotwise::cost
