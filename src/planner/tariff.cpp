#include "planner/tariff.h"

#include <algorithm>
#include <numeric>

#include "sim/autoscaler.h"

namespace slotwise::planner {

std::vector<int64_t> Tariff::accepted(int64_t baseline_slots) const {
  std::vector<size_t> by_price(offers.size());
  std::ranges::iota(by_price, 0);
  std::ranges::sort(by_price, {}, [&](size_t i) { return std::pair(offers[i].slot_hour, i); });
  std::vector<int64_t> slots(offers.size());
  int64_t uncovered = std::max<int64_t>(0, baseline_slots - sunk_slots);
  for (const size_t i : by_price) {
    if (offers[i].slot_hour >= payg_slot_hour) break;
    slots[i] = floor_to(std::min(uncovered, offers[i].most_slots), sim::kSlotStep);
    uncovered -= slots[i];
  }
  return slots;
}

double Tariff::hourly_cost(int64_t baseline_slots) const {
  const Tariff committed = after(accepted(baseline_slots));
  const int64_t uncovered = std::max<int64_t>(0, baseline_slots - committed.sunk_slots);
  return committed.sunk_hourly_cost + static_cast<double>(uncovered) * payg_slot_hour;
}

Tariff Tariff::after(const std::vector<int64_t>& accepted_slots) const {
  Tariff tariff{sunk_slots, sunk_hourly_cost, payg_slot_hour};
  for (size_t i = 0; i < offers.size(); ++i) {
    tariff.sunk_slots += accepted_slots[i];
    tariff.sunk_hourly_cost += static_cast<double>(accepted_slots[i]) * offers[i].slot_hour;
  }
  return tariff;
}

}  // namespace slotwise::planner
