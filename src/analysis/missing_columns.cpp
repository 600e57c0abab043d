#include "analysis/missing_columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/filter_values.h"
#include "base/text.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

bool any_job_failed(store::Reader& reader) {
  return reader.cached<bool>("any job failed", [&] {
    return reader.integer("SELECT 1 FROM job_counts WHERE errors > 0 LIMIT 1") != 0;
  });
}

// JSON leaves nulls out, so only a failure shows that it has error_result. Exports of the timeline
// seldom do.
bool tells(store::Reader& reader, const store::Source& source, std::string_view column) {
  if (store::lacks(source, column)) return false;
  return column != store::kErrorColumn || source.view != ViewId::jobs_timeline ||
         !store::is_file(source) || any_job_failed(reader);
}

WindowSet read_only_without(const Selection& selection, std::string_view column,
                            std::string_view location) {
  WindowSet with;
  WindowSet without;
  for (const auto& [source, windows] : store::coverage(selection.reader()).sources) {
    if (!view(source.view).is_job_view() || source.location != location) continue;
    (tells(selection.reader(), source, column) ? with : without).add(windows);
  }
  return without.intersect(with.gaps(selection.window));
}

void note_missing(const Selection& selection, std::string_view column, std::string_view effect,
                  std::vector<std::string>& notes) {
  WindowSet time;
  for (const std::string& location : selected_job_locations(selection)) {
    time.add(read_only_without(selection, column, location));
  }
  if (time.empty()) return;
  notes.push_back(fmt::format("For {} of this window the exported jobs have no {}, so {}.",
                              readable_duration(static_cast<double>(time.seconds())), column,
                              effect));
}

// Times of single jobs, each with its location.
using Runs = std::vector<std::pair<std::string, Window>>;

const Runs& read_runs(store::Reader& reader, const char* sql_name) {
  return reader.cached<Runs>(sql_name, [&] {
    Runs found;
    store::Result rows = reader.query(store::sql_file(sql_name));
    while (rows.next()) found.emplace_back(rows.text(0), Window{rows.integer(1), rows.integer(2)});
    return found;
  });
}

// A job that has some timeline rows is not estimated, even where only JOBS was read.
void note_cut_timelines(const Selection& selection, std::vector<std::string>& notes) {
  for (const std::string& location : selected_job_locations(selection)) {
    WindowSet timeline;
    for (const auto& [source, windows] : store::coverage(selection.reader()).sources) {
      if (source.view == ViewId::jobs_timeline && source.location == location)
        timeline.add(windows);
    }
    const WindowSet jobs_only =
        selection.covered(location).intersect(timeline.gaps(selection.window));
    if (timeline.empty() || jobs_only.empty()) continue;
    if (std::ranges::any_of(read_runs(selection.reader(), "analysis/cut_timelines"),
                            [&](const auto& run) {
                              return run.first == location && jobs_only.seconds_in(run.second) > 0;
                            })) {
      notes.push_back(
          fmt::format("Use is at least what is shown: in {}, JOBS_TIMELINE was read for only part "
                      "of some jobs' runs.",
                      location));
    }
  }
}

void note_unmeasured_jobs(const Selection& selection, std::vector<std::string>& notes) {
  const Runs& runs = read_runs(selection.reader(), "analysis/unmeasured_jobs");
  const std::vector<std::string> locations = selected_job_locations(selection);
  const auto count = std::ranges::count_if(runs, [&](const auto& run) {
    return std::ranges::contains(locations, run.first) &&
           !run.second.clip(selection.window).empty();
  });
  if (count == 0) return;
  notes.push_back(
      fmt::format("Use is at least what is shown: BigQuery gave no slot time yet for {}.",
                  counted(count, "running job")));
}

}  // namespace

WindowSet covered_with(const Selection& selection, std::string_view column,
                       std::string_view location) {
  if (!location.empty()) {
    return selection.covered(location).intersect(
        read_only_without(selection, column, location).gaps(selection.window));
  }
  WindowSet anywhere;
  for (const std::string& selected : selected_job_locations(selection)) {
    anywhere.add(covered_with(selection, column, selected));
  }
  return selection.covered().intersect(anywhere);
}

WindowSet covered_for_reservations(const Selection& selection, std::string_view location) {
  return covered_with(selection, store::kSlotTimeColumn, location)
      .intersect(covered_with(selection, store::kReservationColumn, location));
}

std::string outcome_unknown_sql(const Selection& selection) {
  std::vector<std::string> tests;
  for (const std::string& location : selected_job_locations(selection)) {
    for (const Window window : read_only_without(selection, store::kErrorColumn, location)) {
      tests.push_back(fmt::format("(location = {} AND {})", store::quoted(location),
                                  store::times_in("creation_time", window)));
    }
  }
  return join(tests, " OR ");
}

void note_unknown_use(const Selection& selection, std::vector<std::string>& notes) {
  note_unmeasured_jobs(selection, notes);
  note_cut_timelines(selection, notes);
  note_missing(selection, store::kSlotTimeColumn, "their use is unknown", notes);
  note_missing(selection, store::kReservationColumn,
               "they show as on-demand, and the use of reservations is unknown", notes);
}

void note_unknown_errors(const Selection& selection, std::vector<std::string>& notes) {
  const size_t before = notes.size();
  note_missing(selection, store::kErrorColumn, "their failures are unknown", notes);
  const auto is_job_file = [](const store::SourceCoverage& read) {
    return read.source.view == ViewId::jobs && store::is_file(read.source);
  };
  if (notes.size() == before &&
      std::ranges::any_of(store::coverage(selection.reader()).sources, is_job_file) &&
      !any_job_failed(selection.reader())) {
    notes.emplace_back(
        "No stored job has an error_result. If the export left that column out, failures are "
        "unknown, not zero.");
  }
}

}  // namespace slotwise::analysis
