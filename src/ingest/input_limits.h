#pragma once

#include <cstddef>
#include <cstdint>

#include "base/time.h"

// Input past these is refused. docs/importing.md states them.
namespace slotwise::ingest {

constexpr size_t kMebibyte = size_t{1} << 20;
constexpr size_t kLongestCsvRow = 32 * kMebibyte;
constexpr size_t kLargestJsonRecord = 256 * kMebibyte;  // pandas writes a whole table as one
constexpr size_t kDeepestNesting = 64;
constexpr Window kAcceptedTimes{946'684'800, 4'102'444'800};  // the years 2000 to 2099
constexpr int64_t kMostSlots = 100'000'000;
constexpr int64_t kMostSlotMsInSecond = kMostSlots * 1000;
constexpr int64_t kMostSlotMsInJob = 1'000'000'000'000'000;

}  // namespace slotwise::ingest
