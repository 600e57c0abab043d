#include "analysis/utilization.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/autoscale.h"
#include "analysis/ceiling.h"
#include "analysis/filter_values.h"
#include "analysis/load.h"
#include "analysis/missing_columns.h"
#include "analysis/scope.h"
#include "analysis/use.h"
#include "base/text.h"
#include "model/reservation_id.h"
#include "store/distribution.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

struct CoveredUse {
  int64_t slot_ms = 0;
  store::Distribution levels;
};
using UseByReservation = std::map<std::string, CoveredUse, std::less<>>;

// A busy day's stored levels are rounded up by as much as 0.4%, so seconds are read while few.
bool has_few_seconds(const Selection& selection, Window window) {
  constexpr int64_t kMostHoursOfSeconds = 1000;
  return selection.reader().integer(fmt::format("SELECT count(*) FROM demand_hours WHERE {} AND {}",
                                                store::seconds_in("period", window),
                                                selection.where())) <= kMostHoursOfSeconds;
}

void add_levels(const Selection& selection, Window window, UseByReservation& uses) {
  const auto scan = [&](Window part) {
    scan_demand(selection, part, [&](const store::DemandHour& hour) {
      uses[std::string(hour.reservation_id)].levels.add(hour.seconds);
    });
  };
  const Window days = window.inner(kDay);
  if (days.empty() || selection.filters_jobs() || !selection.filters.editions.empty() ||
      has_few_seconds(selection, days)) {
    return scan(window);
  }
  scan({window.from, days.from});
  scan({days.to, window.to});
  store::Result rows = selection.reader().query(
      fmt::format("SELECT reservation_id, levels FROM demand_days WHERE {} AND {}",
                  store::seconds_in("period", days), selection.where()));
  while (rows.next()) uses[std::string(rows.text(0))].levels.add_packed(rows.text(1));
}

UseByReservation read_covered_use(const Selection& selection, std::vector<std::string>& notes) {
  UseByReservation uses;
  Use total{.groups = {{}}};
  for (const std::string& location : selected_job_locations(selection)) {
    Selection here = selection;
    here.filters.locations = {location};
    for (const Window window : covered_for_reservations(here, location)) {
      const Use use = read_use(here, {here.dimension("reservation")}, Buckets::whole(window));
      for (const UseGroup& group : use.groups) uses[group.key.front()].slot_ms += group.slot_ms;
      total.groups.front().slot_ms += use.slot_ms();
      total.estimated_slot_ms += use.estimated_slot_ms;
      add_levels(here, window, uses);
    }
  }
  total.add_note(notes);
  return uses;
}

void describe_use(const CoveredUse& use, Second covered_seconds, bool has_seconds,
                  Utilization& row) {
  const auto slots = [](int64_t slot_ms) { return static_cast<double>(slot_ms) / 1000; };
  const std::vector<int64_t> percentiles = use.levels.percentiles({50, 95, 99}, covered_seconds);
  row.avg_slots = slots(use.slot_ms) / static_cast<double>(covered_seconds);
  if (!has_seconds) return;
  row.p50_slots = slots(percentiles[0]);
  row.p95_slots = slots(percentiles[1]);
  row.p99_slots = slots(percentiles[2]);
  row.peak_slots = slots(use.levels.peak_slot_ms());
}

// For 15 minutes on three days of one week.
bool recurs(const WindowSet& at_ceiling, const Selection& selection) {
  const Buckets days = Buckets::every(kDay, at_ceiling.hull(), selection.zone);
  std::vector<size_t> full_days;
  for (size_t day = 0; day < days.size(); ++day) {
    if (at_ceiling.seconds_in(days[day]) < 15 * kMinute) continue;
    full_days.push_back(day);
    if (full_days.size() >= 3 && day - full_days[full_days.size() - 3] < 7) return true;
  }
  return false;
}

std::string verdict(const Utilization& row, bool ceiling_recurs) {
  if (*row.ceiling_share >= 0.1 || ceiling_recurs) return "over";
  if (*row.avg_slots > 1.2 * *row.avg_capacity) return "borrowing";
  return *row.avg_slots < 0.5 * *row.avg_capacity ? "under" : "ok";
}

class UtilizationReader {
 public:
  UtilizationReader(const Selection& selection, std::vector<std::string>& notes)
      : selection_(selection),
        uses_(read_covered_use(selection, notes)),
        autoscale_(read_autoscale(selection, store::Resolution::quarter_hour)),
        at_ceiling_(time_at_ceiling(selection)),
        partly_read_(partly_read_reservations(selection, notes)) {}

  std::optional<Utilization> read(const std::string& id) {
    const ReservationHistory* reservation = selection_.capacity().find(id);
    const SettingSpan* latest = reservation != nullptr ? latest_selected(*reservation) : nullptr;
    if (!is_reserved(id) || (latest == nullptr && !uses_.contains(id))) return std::nullopt;

    Utilization row{id, latest != nullptr ? latest->settings.edition : ""};
    const WindowSet covered = covered_for_reservations(
        selection_, ReservationId::parse(id).value_or(ReservationId{}).location);
    if (!covered.empty())
      describe_use(uses_[id], covered.seconds(), selection_.without_seconds().empty(), row);
    if (latest == nullptr) {
      unrecorded_.push_back(id);
      return row;
    }
    describe_capacity(*reservation, covered.empty() ? WindowSet(selection_.window) : covered, row);
    if (!row.avg_slots || !row.avg_capacity) return row;

    if (*row.avg_capacity > 0) row.utilization = *row.avg_slots / *row.avg_capacity;
    const WindowSet at_ceiling = at_ceiling_[id].intersect(covered);
    row.ceiling_share =
        static_cast<double>(at_ceiling.seconds()) / static_cast<double>(covered.seconds());
    const bool is_standing_by = !latest->settings.baseline_billed && *row.avg_slots == 0;
    if (!partly_read_.contains(id) && !selection_.filters_jobs() && !is_standing_by) {
      row.verdict = verdict(row, recurs(at_ceiling, selection_));
    }
    return row;
  }

  void add_notes(std::vector<std::string>& notes) const {
    autoscale_.add_note(notes);
    const auto note = [&](const std::vector<std::string>& ids,
                          fmt::format_string<std::string> text) {
      if (!ids.empty()) notes.push_back(fmt::format(text, name_some(ids)));
    };
    note(unrecorded_,
         "Jobs ran in {}, but no capacity record covers them, so capacity is unknown.");
    note(partly_recorded_,
         "The capacity of {} is a mean over only the time that its records cover.");
    note_assumed_settings(selection_, notes);
    if (selection_.filters_jobs()) {
      notes.emplace_back(
          "Use is that of the filtered jobs, against whole reservations, so there is no verdict.");
    }
  }

 private:
  const SettingSpan* latest_selected(const ReservationHistory& reservation) const {
    for (auto span = reservation.spans.rbegin(); span != reservation.spans.rend(); ++span) {
      if (!span->window.clip(selection_.window).empty() &&
          selection_.includes(reservation, span->settings)) {
        return &*span;
      }
    }
    return nullptr;
  }

  void describe_capacity(const ReservationHistory& reservation, const WindowSet& time,
                         Utilization& row) {
    const ReservationSettings* current = reservation.current();
    row.current_capacity =
        current != nullptr
            ? static_cast<double>(current->slot_capacity + reservation.latest_autoscale_slots)
            : 0;
    const WindowSet known = time.clip({reservation.known_from, kForever});
    if (known.seconds() < time.seconds()) partly_recorded_.push_back(reservation.id);
    if (known.empty()) return;
    row.avg_capacity = capacity_slot_seconds(selection_, reservation, autoscale_, known) /
                       static_cast<double>(known.seconds());
  }

  const Selection& selection_;
  UseByReservation uses_;
  Autoscale autoscale_;
  std::map<std::string, WindowSet, std::less<>> at_ceiling_;
  std::set<std::string, std::less<>> partly_read_;
  std::vector<std::string> unrecorded_;
  std::vector<std::string> partly_recorded_;
};

}  // namespace

double capacity_slot_seconds(const Selection& selection, const ReservationHistory& reservation,
                             const Autoscale& autoscale, const WindowSet& time) {
  double slot_seconds = 0;
  for (const SettingSpan& span : reservation.spans) {
    if (!selection.includes(reservation, span.settings)) continue;
    for (const Window window : time.clip(span.window)) {
      slot_seconds += static_cast<double>(span.settings.slot_capacity * window.seconds()) +
                      autoscale.slot_seconds(reservation.id, window);
    }
  }
  return slot_seconds;
}

void note_assumed_settings(const Selection& selection, std::vector<std::string>& notes) {
  std::vector<std::string> ids;
  std::vector<std::string> copies;
  const auto is_copy_in_window = [&](const SettingSpan& span) {
    return !span.settings.baseline_billed && !span.window.clip(selection.window).empty();
  };
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (reservation.spans.empty() ||
        !selection.includes(reservation, reservation.spans.front().settings)) {
      continue;
    }
    if (reservation.assumed_until > selection.window.from) ids.push_back(reservation.id);
    if (std::ranges::any_of(reservation.spans, is_copy_in_window)) copies.push_back(reservation.id);
  }
  if (!ids.empty()) {
    notes.push_back(
        fmt::format("Only a snapshot gives the settings of {}: today's stand in for the past.",
                    name_some(ids)));
  }
  if (!copies.empty()) {
    notes.push_back(fmt::format(
        "The baseline of {} is a failover copy: it is not billed, and serves jobs only after a "
        "failover.",
        name_some(copies)));
  }
}

std::vector<Utilization> read_utilization(const Selection& selection,
                                          std::vector<std::string>& notes) {
  UtilizationReader reader(selection, notes);
  std::vector<Utilization> rows;
  for (const std::string& id : known_reservations(selection.reader())) {
    if (auto row = reader.read(id)) rows.push_back(std::move(*row));
  }
  reader.add_notes(notes);
  return rows;
}

}  // namespace slotwise::analysis
