#include <fmt/format.h>

#include <algorithm>

#include "analysis/selection.h"
#include "analysis/utilization.h"
#include "model/reservation_id.h"
#include "reports/reports.h"
#include "reports/row_limit.h"
#include "store/job_seconds.h"
#include "store/sql.h"

namespace slotwise::reports {
namespace {

using namespace analysis;

// Appends the seconds of one day's jobs, in time order. Returns whether any is estimated.
bool append_seconds(const Selection& selection, Window window, const std::string& jobs,
                    Table& table) {
  store::Result rows = selection.reader().query(store::sql_file(
      "reports/job_timeline",
      {{"periods", store::seconds_in("period", window.outer(kQuarterHour))},
       {"where", selection.where()},
       {"overlaps", fmt::format("use_from < {} AND use_to > {}", window.to, window.from)},
       {"jobs", jobs}}));
  const auto first = std::ssize(table.rows);
  bool estimated = false;
  while (rows.next()) {
    const std::string id(rows.text(2));
    const ReservationHistory* reservation = selection.capacity().find(id);
    store::for_each_job_second(rows.text(1), rows.integer(0), [&](const JobSecond& used) {
      if (!window.contains(used.second)) return;
      const auto* settings =
          reservation != nullptr ? reservation->settings_at(used.second) : nullptr;
      estimated |= rows.integer(6) != 0;
      table.rows.push_back({std::string(reservation_name(id)), Time::at(used.second),
                            settings != nullptr ? Value(settings->slot_capacity) : Value(),
                            used.slot_ms, rows.value(3), rows.value(4), rows.value(5), id});
    });
    refuse_too_many(std::ssize(table.rows), table.columns.size());
  }
  std::stable_sort(table.rows.begin() + first, table.rows.end(),
                   [](const Row& left, const Row& right) { return left[1] < right[1]; });
  return estimated;
}

}  // namespace

Answer job_timeline(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  const Options& options = request.options;
  Answer answer =
      selection.answer({"reservation_name", "period_start", "slot_capacity", "period_slot_ms",
                        "job_id", "job_type", "project_id", "reservation_id"});
  const std::string jobs = options.has("job") ? store::is_in("job_id", options.all("job")) : "true";
  // In time order, the first page needs only the first days.
  const bool stops_early = options.has("limit") && !options.has("sort");
  const int64_t wanted = options.count("offset").value_or(0) + options.count("limit").value_or(0);

  bool estimated = false;
  Window rest = selection.window.clip(stored_window(reader).outer(kHour));
  for (; !rest.empty() && !(stops_early && std::ssize(answer.table.rows) >= wanted);
       rest.from += kDay) {
    estimated |=
        append_seconds(selection, rest.clip({rest.from, rest.from + kDay}), jobs, answer.table);
  }
  if (!rest.empty()) answer.sections.push_back({"total_rows", Value()});
  selection.note_missing_jobs(answer.notes);
  note_assumed_settings(selection, answer.notes);
  if (estimated) {
    answer.notes.emplace_back(
        "Some of these seconds are estimated: their jobs have no JOBS_TIMELINE rows.");
  }
  return answer;
}

}  // namespace slotwise::reports
