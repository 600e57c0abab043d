#include <fmt/format.h>

#include "analysis/selection.h"
#include "base/text.h"
#include "reports/reports.h"
#include "store/coverage.h"
#include "store/kept_hours.h"
#include "store/schema.h"

namespace slotwise::reports {
namespace {

Row coverage_row(const store::Source& source, const WindowSet& windows) {
  const Window hull = windows.hull();
  return {std::string(view(source.view).name),     source.location,     source.scope,
          text_or_null(source.project_id),         Time::at(hull.from), Time::at(hull.to),
          static_cast<int64_t>(windows.size()) - 1};
}

void add_kept_rows(store::Reader& reader, Table& table) {
  for (const auto& [keeping, windows] : store::kept_hours(reader).windows) {
    table.rows.push_back(coverage_row({ViewId::jobs, keeping.location, keeping.kind}, windows));
    table.rows.back().front() = "(totals only)";
  }
}

void note_gaps(const store::Coverage& coverage, std::vector<std::string>& notes) {
  for (const std::string& location : coverage.job_locations()) {
    const WindowSet covered = coverage.jobs(location);
    std::vector<std::string> gaps;
    for (const Window gap : covered.gaps(covered.hull())) {
      gaps.push_back(fmt::format("{} to {}", format_time(to_micros(gap.from)),
                                 format_time(to_micros(gap.to))));
    }
    if (!gaps.empty())
      notes.push_back(fmt::format("No job data for {} from {}.", location, name_some(gaps)));
  }
}

}  // namespace

Answer status(store::Reader& reader, const Request& request) {
  Answer answer{{{"view", "location", "scope", "project_id", "from", "to", "gaps"}, {}}};
  const store::Coverage& coverage = store::coverage(reader);
  for (const auto& [source, windows] : coverage.sources) {
    if (!view(source.view).is_snapshot())
      answer.table.rows.push_back(coverage_row(source, windows));
  }
  store::Result snapshots = reader.query(
      "SELECT view_name, location, 'snapshot', project_id, min(observed_at), max(observed_at), 0 "
      "FROM snapshots GROUP BY ALL ORDER BY ALL");
  while (snapshots.next()) answer.table.rows.push_back(snapshots.row());
  note_gaps(coverage, answer.notes);
  add_kept_rows(reader, answer.table);

  const Window stored = analysis::stored_window(reader);
  const auto edge = [&](Second time) { return stored.empty() ? Value() : Value(Time::at(time)); };
  const bool is_empty = answer.table.rows.empty() && stored.empty();
  answer.sections.push_back(
      {"store", Record{{"empty", is_empty},
                       {"demo", reader.property("demo") == "true"},
                       {"jobs", reader.integer("SELECT count(*) FROM job_facts")},
                       {"size_bytes", reader.store().size_bytes()},
                       {"format_version",
                        parse_number<int64_t>(reader.property(store::kFormatProperty)).value()},
                       {"data_from", edge(stored.from)},
                       {"data_to", edge(stored.to)}}});
  answer.sections.push_back({"now", Value(Time{request.now})});
  answer.sections.push_back(
      {"money",
       Record{{"currency", to_upper(request.config.text("prices.currency").value_or("USD"))},
              {"has_teams", request.config.has("teams")}}});
  if (is_empty) {
    answer.notes.emplace_back(
        "The store is empty. Fill it with `slotwise init` and `slotwise sync`, or `slotwise import "
        "FILE...`.");
  }
  return answer;
}

}  // namespace slotwise::reports
