#include "analysis/summarized.h"

#include <algorithm>

#include "analysis/filter_values.h"
#include "base/text.h"
#include "store/kept_hours.h"

namespace slotwise::analysis {
namespace {

template <typename Picks>
WindowSet summaries_where(const Selection& selection, Picks picks) {
  WindowSet hours;
  for (const auto& [keeping, windows] : store::kept_hours(selection.reader()).windows) {
    if (keeping.kind == store::kSummary && picks(keeping) &&
        allows(selection.filters.locations, keeping.location)) {
      hours.add(windows.clip(selection.window));
    }
  }
  return hours;
}

}  // namespace

WindowSet summarized(const Selection& selection) {
  return summaries_where(selection, [](const store::Keeping&) { return true; });
}

WindowSet without_label(const Selection& selection, std::string_view key) {
  return summaries_where(selection, [&](const store::Keeping& keeping) {
    return !std::ranges::contains(split(keeping.label_keys, ','), key);
  });
}

}  // namespace slotwise::analysis
