#pragma once

#include "cost/held_capacity.h"

namespace slotwise::cost {

// Says where the cost of the selected capacity is estimated, unpriced or only "at least".
void add_capacity_caveats(const analysis::Selection& selection, const HeldCapacity& held,
                          Ledger& ledger);

// Says that on-demand charges are missing, if some time or some projects were not read.
void add_unread_jobs_caveat(const analysis::Selection& selection, bool misses_projects,
                            Ledger& ledger);

// Whether anything records the settings of this reservation within the selection's window.
bool has_capacity_record(const analysis::Selection& selection, std::string_view reservation_id);

}  // namespace slotwise::cost
