#pragma once

#include "analysis/buckets.h"
#include "cost/ledger.h"

namespace slotwise::cost {

// What the selection was charged: a line for each bucket, kind, reservation and commitment plan.
// The buckets fill the selection's window. Pass it through until_now() first, unless the future
// is wanted, in which the latest settings hold.
Ledger read_bill(const analysis::Selection& selection, const Prices& prices,
                 const analysis::Buckets& buckets);

}  // namespace slotwise::cost
