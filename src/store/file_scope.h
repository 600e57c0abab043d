#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "store/coverage.h"

namespace slotwise::store {

// The job columns whose absence would read as a zero: no use, an idle reservation, no failure.
constexpr std::string_view kSlotTimeColumn = "total_slot_ms";
constexpr std::string_view kReservationColumn = "reservation_id";
constexpr std::string_view kErrorColumn = "error_result.reason";
constexpr std::array kTrackedColumns{kSlotTimeColumn, kReservationColumn, kErrorColumn};

// A file's scope names those that it lacks, as in "file without reservation_id".
std::string file_scope(const std::vector<std::string>& missing_columns);

inline bool is_file(const Source& source) { return source.scope.starts_with(kFileScope); }
inline bool lacks(const Source& source, std::string_view column) {
  return source.scope.contains(column);
}

}  // namespace slotwise::store
