#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/selection.h"

namespace slotwise::analysis {

// The reservations whose assignments reach projects that sync did not read, so that their use is
// only "at least". Adds a note on them, and one on assigned projects for which files hold no rows.
std::set<std::string, std::less<>> partly_read_reservations(const Selection& selection,
                                                            std::vector<std::string>& notes);

}  // namespace slotwise::analysis
