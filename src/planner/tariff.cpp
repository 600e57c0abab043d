#include "planner/tariff.h"

#include <algorithm>
#include <numeric>

namespace slotwise::planner {

std::vector<int64_t> Tariff::accepted(int64_t baseline_slots) const {
  std::vector<size_t> by_price(offers.size());
  std::ranges::iota(by_price, 0);
  std::ranges::sort(by_price, {}, [&](size_t i) { return std::pair(offers[i].slot_hour, i); });
  std::vector<int64_t> slots(offers.size());
  int64_t uncovered = std::max<int64_t>(0, baseline_slots - sunk_slots);
  int64_t allowed = most_accepted;
  for (const size_t i : by_price) {
    const Offer& offer = offers[i];
    if (offer.slot_hour >= payg_slot_hour) break;
    const int64_t needed = offer.commitment_id.empty() ? uncovered - young_slots : uncovered;
    const int64_t wanted = std::clamp<int64_t>(needed, 0, allowed);
    slots[i] = std::min(offer.most_slots, floor_to(wanted, offer.step));
    uncovered -= slots[i];
    allowed -= slots[i];
  }
  return slots;
}

double Tariff::hourly_cost(int64_t baseline_slots) const {
  const Tariff committed = after(accepted(baseline_slots));
  const int64_t uncovered = std::max<int64_t>(0, baseline_slots - committed.sunk_slots);
  return committed.sunk_hourly_cost + static_cast<double>(uncovered) * payg_slot_hour;
}

Tariff Tariff::after(const std::vector<int64_t>& accepted_slots) const {
  Tariff tariff{sunk_slots, sunk_hourly_cost, payg_slot_hour, young_slots};
  for (size_t i = 0; i < offers.size(); ++i) {
    tariff.sunk_slots += accepted_slots[i];
    tariff.sunk_hourly_cost += static_cast<double>(accepted_slots[i]) * offers[i].slot_hour;
  }
  return tariff;
}

}  // namespace slotwise::planner
