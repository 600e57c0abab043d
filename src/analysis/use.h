#pragma once

#include <string>
#include <vector>

#include "analysis/buckets.h"
#include "analysis/selection.h"

namespace slotwise::analysis {

constexpr std::string_view kOther = "(other)";

struct UseGroup {
  std::vector<std::string> key;  // a text for each dimension; empty is null
  int64_t slot_ms = 0;
  std::vector<std::pair<uint32_t, int64_t>> slot_ms_by_bucket;  // in order; zeros are left out
};

struct Use {
  std::vector<UseGroup> groups;   // largest first; none with no use
  int64_t estimated_slot_ms = 0;  // of jobs with no timeline rows

  int64_t slot_ms() const;
  void keep_top(size_t count);                           // the rest become one last group, (other)
  void add_note(std::vector<std::string>& notes) const;  // how much is estimated, if any
};

// The selection's slot time, exact to the second, read from the coarsest table that can give it.
// The buckets set the window.
Use read_use(const Selection& selection, const std::vector<Dimension>& dimensions,
             const Buckets& buckets);

// The same, with all but the `count` largest groups as one last group, (other).
Use read_top_use(const Selection& selection, const std::vector<Dimension>& dimensions,
                 const Buckets& buckets, size_t count);

}  // namespace slotwise::analysis
