#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace slotwise::planner {

// Slots that may be committed at a price: a purchase, or the renewal of a commitment.
struct Offer {
  std::string plan;           // ANNUAL or THREE_YEAR
  std::string commitment_id;  // empty for a purchase
  int64_t most_slots = 0;
  double slot_hour = 0;
};

// What a pool pays for its baselines and for autoscaling.
struct Tariff {
  int64_t sunk_slots = 0;  // committed, and paid for whether used or not
  double sunk_hourly_cost = 0;
  double payg_slot_hour = 0;
  std::vector<Offer> offers;

  // For each offer, the slots to commit so that `baseline_slots` cost least. On equal prices the
  // earlier offer is taken first.
  std::vector<int64_t> accepted(int64_t baseline_slots) const;
  double hourly_cost(int64_t baseline_slots) const;
  // With these slots of each offer committed, and nothing more on offer.
  Tariff after(const std::vector<int64_t>& accepted_slots) const;
};

}  // namespace slotwise::planner
