#pragma once

#include <cstdint>

#include "base/error.h"
#include "base/text.h"

namespace slotwise::reports {

// An answer is held in memory whole.
constexpr int64_t kMostCells = 16'000'000;

inline void refuse_too_many(int64_t rows, size_t columns) {
  const int64_t most_rows = kMostCells / static_cast<int64_t>(columns);
  if (rows <= most_rows) return;
  throw UsageError(
      "the answer has more than {} rows; narrow it, or take it in pages with a limit "
      "and an offset",
      readable_number(static_cast<double>(most_rows)));
}

}  // namespace slotwise::reports
