#include "cost/waste.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/scope.h"
#include "base/text.h"
#include "cost/caveats.h"
#include "cost/coarse_minutes.h"

namespace slotwise::cost {
namespace {

Amount without(const Amount& whole, const Amount& part) {
  const double slot_seconds = left_of(whole.slot_seconds, part.slot_seconds);
  if (slot_seconds == 0) return {};
  return {slot_seconds, {left_of(whole.cost.known, part.cost.known), whole.cost.unpriced}};
}

// A reservation's use fills its committed slots first, so that its idle baseline is what a lower
// baseline would have saved.
struct UsedSlots {
  Amount committed;
  Amount baseline;

  UsedSlots(const Stretch& stretch, const Occupancy& occupancy)
      : committed(Amount::of(occupancy.committed, stretch.committed_rate())),
        baseline(Amount::of(left_of(occupancy.own + occupancy.lent, occupancy.committed),
                            stretch.payg_rate)) {}
};

// Commitments beyond the baselines are there to be borrowed, so they need every borrower's jobs.
bool is_measured(const Stretch& stretch, const Holding& holding, const Waste& waste) {
  const auto is_partly_read = [&](const Holding& other) {
    return other.reservation != nullptr && waste.partly_read.contains(other.reservation->id);
  };
  if (holding.reservation != nullptr) return stretch.jobs_read && !is_partly_read(holding);
  return stretch.jobs_read && std::ranges::none_of(stretch.holdings, [&](const Holding& other) {
           return is_partly_read(other) && other.settings->borrows();
         });
}

// Each cause of waste is what was charged less what was filled, so the causes add up to the bill.
void add_causes(const Stretch& stretch, const Holding& holding, const Occupancy& occupancy,
                Waste& waste) {
  const bool measured = is_measured(stretch, holding, waste);
  const auto add = [&](std::string_view cause, const Amount& amount) {
    waste.ledger.add(stretch.line(measured || cause == kUsed ? cause : kUnmeasured, holding),
                     amount);
  };
  const auto payg = [&](double slot_seconds) {
    return Amount::of(slot_seconds, stretch.payg_rate);
  };
  Amount commitment;
  for (const CommittedPlan& plan : stretch.plans) commitment += stretch.commitment(holding, plan);
  const UsedSlots used(stretch, occupancy);
  add(kUsed, used.committed);
  add(kUsed, used.baseline);
  add(kUsed, payg(occupancy.autoscaled));
  add(kIdleCommitment, without(commitment, used.committed));
  add(kIdleBaseline, without(stretch.baseline(holding), used.baseline));
  add(kRounding, payg(occupancy.rounding));
  add(kHold, without(stretch.autoscale(holding), payg(occupancy.autoscaled + occupancy.rounding)));
}

void add_borrowing(const Stretch& stretch, std::span<const Occupancy> occupancy, Waste& waste) {
  Borrowing lent;
  double borrowed = 0;
  for (size_t index = 0; index < occupancy.size(); ++index) {
    const Holding& holding = stretch.holdings[index];
    const Occupancy& filled = occupancy[index];
    borrowed += filled.borrowed;
    if (filled.lent == 0) continue;
    const double committed_share = holding.committed_slots / holding.slots;
    const Money rate =
        stretch.committed_rate() * committed_share + stretch.payg_rate * (1 - committed_share);
    const UsedSlots used(stretch, filled);
    const Borrowing loan{rate * filled.lent, (used.committed.cost + used.baseline.cost) *
                                                 (filled.lent / (filled.own + filled.lent))};
    lent.add(loan, 1);
    waste.borrowing[{holding.id(), stretch.pool}].add(loan, -1);
  }
  for (size_t index = 0; index < occupancy.size(); ++index) {
    if (occupancy[index].borrowed == 0) continue;
    waste.borrowing[{stretch.holdings[index].id(), stretch.pool}].add(
        lent, occupancy[index].borrowed / borrowed);
  }
}

void add_rough_split_note(const analysis::Selection& selection, std::vector<std::string> ids,
                          Ledger& ledger) {
  std::erase_if(ids, [&](const std::string& id) {
    return std::ranges::none_of(ledger.lines, [&](const auto& entry) {
      return entry.first.reservation_id == id && is_selected(selection, entry.first);
    });
  });
  if (ids.empty()) return;
  ledger.notes.push_back(
      fmt::format("Some autoscaling of {} is stored only by the minute, and is placed in the "
                  "seconds that needed it. The total "
                  "is right, but its split is an estimate. Export per_second_details from "
                  "RESERVATIONS_TIMELINE.",
                  name_some(ids)));
}

void add_notes(const analysis::Selection& selection, Waste& waste) {
  add_capacity_caveats(selection, waste.held, waste.ledger);
  if (std::ranges::any_of(waste.ledger.lines, [&](const auto& entry) {
        return entry.first.item == kUnmeasured && is_selected(selection, entry.first);
      })) {
    waste.ledger.notes.emplace_back(
        "Capacity held while its jobs were not all read is 'unmeasured': it may have been used or "
        "wasted.");
  }
  if (!waste.partly_read.empty()) {
    waste.ledger.notes.emplace_back(
        "Jobs that were not read may have borrowed slots that count here as idle.");
  }
}

}  // namespace

Waste read_waste(const analysis::Selection& selection, const Prices& prices,
                 const analysis::Buckets& buckets) {
  Waste waste{.held = read_held_capacity(selection, prices, buckets, store::Resolution::second)};
  const std::vector<std::string> coarse = place_coarse_minutes(selection, waste.held);
  waste.measured = measure_occupancy(selection, waste.held);
  waste.partly_read = analysis::partly_read_reservations(selection, waste.ledger.notes);
  for (size_t index = 0; index < waste.held.stretches.size(); ++index) {
    const Stretch& stretch = waste.held.stretches[index];
    const std::vector<Occupancy>& occupancy = waste.measured.occupancy[index];
    for (size_t holding = 0; holding < occupancy.size(); ++holding) {
      add_causes(stretch, stretch.holdings[holding], occupancy[holding], waste);
    }
    add_borrowing(stretch, occupancy, waste);
  }
  for (const auto& [line, amount] : waste.held.unspent_fees.lines) {
    waste.ledger.add({line.bucket, kIdleCommitment, line.pool, line.reservation_id}, amount);
  }
  add_notes(selection, waste);
  add_rough_split_note(selection, coarse, waste.ledger);
  return waste;
}

}  // namespace slotwise::cost
