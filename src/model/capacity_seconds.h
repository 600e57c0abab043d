#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slotwise {

// An element of RESERVATIONS_TIMELINE.per_second_details.
struct CapacitySecond {
  int second_of_minute = 0;
  std::optional<int64_t> autoscale_current_slots;
  std::optional<int64_t> autoscale_max_slots;
  std::optional<int64_t> slots_assigned;
  std::optional<int64_t> slots_max_assigned;
  std::optional<int64_t> borrowed_slots;
  std::optional<int64_t> lent_slots;

  bool operator==(const CapacitySecond&) const = default;
};

constexpr std::array kCapacitySecondSlots{
    &CapacitySecond::autoscale_current_slots, &CapacitySecond::autoscale_max_slots,
    &CapacitySecond::slots_assigned,          &CapacitySecond::slots_max_assigned,
    &CapacitySecond::borrowed_slots,          &CapacitySecond::lent_slots};

// Seconds in a row that differ only in their time.
struct CapacityRun {
  CapacitySecond first;
  int seconds = 0;
};

// Seconds that repeat the one before take no space. The result of unpacking is in time order.
std::string pack_capacity_seconds(std::vector<CapacitySecond> seconds);
std::vector<CapacityRun> unpack_capacity_runs(std::string_view packed);
std::vector<CapacitySecond> unpack_capacity_seconds(std::string_view packed);

}  // namespace slotwise
