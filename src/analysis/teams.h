#pragma once

#include <string_view>

#include "analysis/selection.h"
#include "base/config.h"

namespace slotwise::analysis {

constexpr std::string_view kUnmapped = "(unmapped)";

// The configuration's [[teams]] as one expression: a job belongs to the first rule that names its
// project, its user or one of its labels, and otherwise to (unmapped). Throws Error for a bad rule.
Dimension team_dimension(const Config& config);

// The keys of the labels that the rules name.
std::vector<std::string> team_label_keys(const Config& config);

}  // namespace slotwise::analysis
