#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/autoscaler.h"
#include "sim/validation.h"

namespace slotwise::planner {

// Slots that may be committed at a price: a purchase, or a commitment that need not be kept.
struct Offer {
  std::string plan;
  std::string commitment_id;  // empty for a purchase
  int64_t most_slots = 0;
  double slot_hour = 0;
  int64_t step = sim::kSlotStep;

  auto operator<=>(const Offer&) const = default;
};

// What a pool pays for its baselines and for autoscaling.
struct Tariff {
  int64_t sunk_slots = 0;  // committed, and paid for whether used or not
  double sunk_hourly_cost = 0;
  double payg_slot_hour = 0;
  int64_t young_slots = 0;  // baselines with too little history to buy a commitment for
  std::vector<Offer> offers;
  int64_t most_accepted = sim::kMostSlots;  // of all offers together

  // For each offer, the slots to commit so that `baseline_slots` cost least. On equal prices the
  // earlier offer is taken first.
  std::vector<int64_t> accepted(int64_t baseline_slots) const;
  double hourly_cost(int64_t baseline_slots) const;
  // With these slots of each offer committed, and nothing more on offer.
  Tariff after(const std::vector<int64_t>& accepted_slots) const;

  auto operator<=>(const Tariff&) const = default;
};

}  // namespace slotwise::planner
