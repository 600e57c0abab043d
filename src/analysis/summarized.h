#pragma once

#include "analysis/selection.h"

namespace slotwise::analysis {

// Within the window, the hours of the selected locations that BigQuery summed. They tell no queries
// apart, and only some labels.
WindowSet summarized(const Selection& selection);
WindowSet without_label(const Selection& selection, std::string_view key);

}  // namespace slotwise::analysis
