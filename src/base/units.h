#pragma once

#include <cstdint>

namespace slotwise {

constexpr int64_t kMicrosPerMs = 1000;
constexpr double kSlotMsPerHour = 3'600'000;
constexpr double kSlotMsPerDay = 86'400'000;
constexpr double kBytesPerTib = 0x1p40;

}  // namespace slotwise
