#include <algorithm>
#include <map>

#include "analysis/load.h"
#include "analysis/summarized.h"
#include "analysis/utilization.h"
#include "model/job.h"
#include "reports/committed_slots.h"
#include "reports/covered_use.h"
#include "reports/reports.h"

namespace slotwise::reports {

using namespace analysis;

Answer breakdown(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  const std::vector<Dimension> dimensions = selection.by();
  const Buckets whole = Buckets::whole(selection.window);
  CoveredUse use(selection, dimensions, whole, request.options.count("top"));
  Answer answer = selection.answer(
      with_key_columns({}, dimensions, {"slot_hours", "slot_days", "avg_slots", "share"}));
  const auto all_slot_ms = static_cast<double>(use.use().slot_ms());
  for (const UseGroup& group : use.use().groups) {
    const auto slot_ms = static_cast<double>(group.slot_ms);
    Row& row = answer.table.rows.emplace_back();
    append_key(row, group.key);
    row.insert(row.end(), {slot_ms / kSlotMsPerHour, slot_ms / kSlotMsPerDay,
                           use.mean_slots(group.key, 0, group.slot_ms), slot_ms / all_slot_ms});
  }
  use.use().add_note(answer.notes);
  return answer;
}

Answer labels(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  const Dimension all_labels{"labels", "labels", "labels", {"labels"}};
  std::map<Labels::value_type, int64_t> slot_ms_by_label;
  const Use use = read_use(selection, {all_labels}, Buckets::whole(selection.window));
  for (const UseGroup& group : use.groups) {
    for (const auto& label : parse_labels(group.key.front()))
      slot_ms_by_label[label] += group.slot_ms;
  }
  Answer answer = selection.answer({"key", "value", "slot_hours"});
  if (!summarized(selection).empty()) {
    answer.notes.emplace_back(
        "Summaries keep only some labels, so only those that the whole window has are listed.");
  }
  for (const auto& [label, slot_ms] : slot_ms_by_label) {
    if (!without_label(selection, label.first).empty()) continue;
    answer.table.rows.push_back(
        {label.first, label.second, static_cast<double>(slot_ms) / kSlotMsPerHour});
  }
  std::ranges::stable_sort(answer.table.rows, std::greater(),
                           [](const Row& row) { return std::get<double>(row.back()); });
  use.add_note(answer.notes);
  return answer;
}

Answer pools(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  const Second end = selection.window.to - 1;
  const Buckets whole = Buckets::whole(selection.window);
  CoveredUse use(selection, {selection.dimension("location"), selection.dimension("edition")},
                 whole);

  struct Totals {
    int64_t slot_ms = 0;
    std::optional<int64_t> baseline_slots;
  };
  std::map<Key, Totals> by_pool;
  for (const UseGroup& group : use.use().groups) {
    if (!group.key.back().empty()) by_pool[group.key].slot_ms = group.slot_ms;
  }
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    const ReservationSettings* settings = reservation.settings_at(end);
    if (settings == nullptr || !selection.includes(reservation, *settings)) continue;
    auto& baseline_slots = by_pool[{reservation.location, settings->edition}].baseline_slots;
    baseline_slots = baseline_slots.value_or(0) + settings->slot_capacity;
  }
  for (const CommitmentSpan& span : selection.capacity().commitments) {
    if (span.window.contains(end) && selection.includes(span.pool)) {
      by_pool.try_emplace({span.pool.location, span.pool.edition});
    }
  }

  Answer answer = selection.answer(
      {"location", "edition", "committed_slots", "baseline_slots", "avg_slots", "peak_slots"});
  for (const auto& [key, totals] : by_pool) {
    Selection pool = selection;
    pool.filters.locations = {key.front()};
    pool.filters.editions = {key.back()};

    answer.table.rows.push_back(
        {key.front(), key.back(), committed_slots(pool, end), or_null(totals.baseline_slots),
         use.mean_slots(key, 0, totals.slot_ms), or_null(read_peak_slots(pool))});
  }
  use.use().add_note(answer.notes);
  note_assumed_commitments(selection, answer.notes);
  note_assumed_settings(selection, answer.notes);
  return answer;
}

Answer utilization(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  Answer answer = selection.answer({"reservation_id", "edition", "avg_slots", "p50_slots",
                                    "p95_slots", "p99_slots", "peak_slots", "avg_capacity",
                                    "current_capacity", "utilization", "ceiling_share", "verdict"});
  bool any_under = false;
  for (const Utilization& row : read_utilization(selection, answer.notes)) {
    answer.table.rows.push_back(
        {row.reservation_id, text_or_null(row.edition), or_null(row.avg_slots),
         or_null(row.p50_slots), or_null(row.p95_slots), or_null(row.p99_slots),
         or_null(row.peak_slots), or_null(row.avg_capacity), or_null(row.current_capacity),
         or_null(row.utilization), or_null(row.ceiling_share), text_or_null(row.verdict)});
    any_under |= row.verdict == "under";
  }
  if (any_under) {
    answer.notes.emplace_back("An under-used reservation may be lending its idle slots to others.");
  }
  return answer;
}

}  // namespace slotwise::reports
