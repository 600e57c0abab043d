#include "cost/caveats.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/filter_values.h"
#include "base/text.h"
#include "model/reservation_id.h"
#include "store/commitment_records.h"
#include "store/coverage.h"

namespace slotwise::cost {
namespace {

using Names = std::set<std::string>;

std::string listed(const Names& names) { return name_some({names.begin(), names.end()}); }

// The selected reservations and prices about which something must be said.
struct Doubts {
  Names unpriced;
  Names unknown_autoscale;
  Names assumed;
  bool pays_for_baseline = false;

  void add(const Stretch& stretch, const Holding& holding) {
    const Pool& pool = stretch.pool;
    if (stretch.baseline(holding).cost.unpriced || stretch.autoscale(holding).cost.unpriced) {
      unpriced.insert(fmt::format("{} slots in {}", pool.edition, pool.location));
    }
    for (const CommittedPlan& plan : stretch.plans) {
      if (!stretch.commitment(holding, plan).cost.unpriced) continue;
      unpriced.insert(fmt::format("{} commitments in {}", plan.plan, pool.location));
    }
    if (holding.reservation == nullptr) return;
    const ReservationHistory& reservation = *holding.reservation;
    pays_for_baseline |= holding.baseline_slot_seconds > 0;
    if (reservation.assumed_until > stretch.window.from) assumed.insert(reservation.id);
    if (!stretch.jobs_read && holding.settings->most_autoscaled_slots() > 0 &&
        reservation.autoscale_recorded.seconds_in(stretch.window) < stretch.window.seconds()) {
      unknown_autoscale.insert(reservation.id);
    }
  }
};

void add_missing_records(const analysis::Selection& selection, Ledger& ledger) {
  Names unrecorded;
  for (const auto& [id, slot_ms] : use_by_reservation(selection)) {
    if (is_reserved(id) && !has_capacity_record(selection, id)) unrecorded.insert(id);
  }
  if (!unrecorded.empty()) {
    ledger.add_shortfall(
        fmt::format("jobs ran in {}, whose capacity is not stored; add RESERVATIONS_TIMELINE or "
                    "RESERVATION_CHANGES from the admin project",
                    listed(unrecorded)));
  }
  Names late;
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (reservation.known_from > selection.window.from && !reservation.spans.empty() &&
        !unrecorded.contains(reservation.id) &&
        selection.includes(reservation, reservation.spans.front().settings)) {
      late.insert(reservation.id);
    }
  }
  if (!late.empty()) {
    ledger.add_shortfall(
        fmt::format("the capacity of {} is not stored for the start of the window", listed(late)));
  }
}

// With no changes read, nothing tells whether it lived on where its timeline has no rows.
void note_settings_carried_on(const analysis::Selection& selection, Ledger& ledger) {
  const store::Coverage& coverage = store::coverage(selection.reader());
  Names carried;
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (reservation.in_timeline.empty() ||
        !coverage
             .capacity(ViewId::reservation_changes, reservation.location, reservation.admin_project)
             .empty()) {
      continue;
    }
    const Window since_first_row =
        selection.window.clip({reservation.in_timeline.hull().from, kForever});
    const WindowSet missing = reservation.in_timeline.gaps(since_first_row);
    Second seconds = 0;
    for (const SettingSpan& span : reservation.spans) {
      if (selection.includes(reservation, span.settings))
        seconds += missing.seconds_in(span.window);
    }
    if (seconds > kHour) carried.insert(reservation.id);
  }
  if (carried.empty()) return;
  ledger.notes.push_back(fmt::format(
      "RESERVATIONS_TIMELINE has no rows of {} for part of the window, so the last settings are "
      "taken to hold. RESERVATION_CHANGES would show a change or a deletion.",
      listed(carried)));
}

}  // namespace

bool has_capacity_record(const analysis::Selection& selection, std::string_view reservation_id) {
  const ReservationHistory* reservation = selection.capacity().find(reservation_id);
  return reservation != nullptr &&
         std::ranges::any_of(reservation->spans, [&](const SettingSpan& span) {
           return !span.window.clip(selection.window).empty();
         });
}

void add_capacity_caveats(const analysis::Selection& selection, const HeldCapacity& held,
                          Ledger& ledger) {
  Doubts doubts;
  for (const Stretch& stretch : held.stretches) {
    for (const Holding& holding : stretch.holdings) {
      if (is_selected(selection, stretch.line({}, holding))) doubts.add(stretch, holding);
    }
  }
  for (const CommitmentSpan& span : selection.capacity().commitments) {
    if (span.assumed && !span.window.clip(selection.window).empty() &&
        selection.includes(span.pool)) {
      doubts.assumed.insert("commitment " + span.id);
    }
  }

  add_missing_records(selection, ledger);
  note_settings_carried_on(selection, ledger);
  if (!doubts.unknown_autoscale.empty()) {
    ledger.add_shortfall(
        fmt::format("for part of the window, neither the autoscaling nor the use of {} is stored",
                    listed(doubts.unknown_autoscale)));
  }
  if (!doubts.unpriced.empty()) {
    ledger.notes.push_back(
        fmt::format("No price is known for {}, so their cost is unknown. Set it under "
                    "[prices.regions] in the configuration.",
                    listed(doubts.unpriced)));
  }
  if (!doubts.assumed.empty()) {
    ledger.notes.push_back(
        fmt::format("Only a later snapshot tells the settings of {}, so it stands in for the past.",
                    listed(doubts.assumed)));
  }
  if (doubts.pays_for_baseline && !store::commitments_were_read(selection.reader())) {
    ledger.notes.emplace_back(
        "No commitment view is stored, so every baseline is priced as pay-as-you-go.");
  }
  held.autoscale.add_note(ledger.notes);
}

void add_unread_jobs_caveat(const analysis::Selection& selection, bool misses_projects,
                            Ledger& ledger) {
  Second read_seconds = selection.covered().seconds();
  for (const std::string& location : analysis::selected_job_locations(selection)) {
    read_seconds = std::min(read_seconds, selection.covered(location).seconds());
  }
  if (read_seconds < selection.window.seconds()) {
    ledger.add_shortfall("on-demand charges are unknown for the time whose jobs were not read");
  }
  if (misses_projects) {
    ledger.add_shortfall("on-demand charges are unknown for the projects that were not read");
  }
}

}  // namespace slotwise::cost
