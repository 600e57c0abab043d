#include "analysis/selection.h"

#include <algorithm>
#include <set>

#include "analysis/filter_values.h"
#include "analysis/missing_columns.h"
#include "analysis/window_options.h"
#include "base/error.h"
#include "base/text.h"
#include "model/reservation_id.h"
#include "store/capacity_history.h"
#include "store/coverage.h"
#include "store/kept_hours.h"
#include "store/reservation_id.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

template <typename Normalize>
std::vector<std::string> values_of(const Options& options, std::string_view name,
                                   Normalize normalize) {
  std::vector<std::string> values = options.all(name);
  for (std::string& value : values) value = normalize(value);
  return values;
}

Filters read_filters(store::Reader& reader, const Options& options) {
  const auto reservation_id = [&](const std::string& name) {
    return name == kOnDemand ? name : resolve_reservation(reader, name);
  };
  const auto key_and_value = [](const std::string& label) {
    if (!label.contains('=')) throw UsageError("--label: '{}' is not KEY=VALUE", label);
    return label;
  };
  return {options.all("project"),
          values_of(options, "reservation", reservation_id),
          options.all("user"),
          values_of(options, "job-type", to_upper),
          values_of(options, "location", canonical_location),
          values_of(options, "edition", to_upper),
          options.all("team"),
          values_of(options, "label", key_and_value),
          options.all("query")};
}

using Condition = std::pair<Dimension, std::vector<std::string>>;

std::vector<Condition> conditions(const Selection& selection, Rows rows) {
  const Filters& filters = selection.filters;
  std::vector<Condition> all;
  const auto add = [&](std::string_view name, const std::vector<std::string>& values) {
    if (!values.empty()) all.emplace_back(selection.dimension(name, rows), values);
  };
  add("project", filters.projects);
  add("reservation", filters.reservation_ids);
  add("user", filters.users);
  add("job_type", filters.job_types);
  add("location", filters.locations);
  add("edition", filters.editions);
  add("team", filters.teams);
  add("query", filters.query_hashes);
  for (const std::string& label : filters.labels) {
    const size_t equals = label.find('=');
    add("label:" + label.substr(0, equals), {label.substr(equals + 1)});
  }
  return all;
}

void add_coverage_notes(const Selection& selection, std::vector<std::string>& notes) {
  const Second covered = selection.covered().seconds();
  if (covered == 0) {
    notes.emplace_back("No job data covers this window, so its use is unknown.");
    if (stored_window(selection.reader()).empty())
      notes.emplace_back(
          "Jobs come from `slotwise sync` or `slotwise import`; `slotwise status` shows what is "
          "stored.");
    return;
  }
  if (const Second missing = selection.window.seconds() - covered; missing > 0) {
    notes.push_back(
        fmt::format("No job data covers {} of this window: that time is unknown, not idle.",
                    readable_duration(static_cast<double>(missing))));
  }
  std::vector<std::string> behind;
  for (const std::string& location : selected_job_locations(selection)) {
    if (selection.covered(location).seconds() < covered) behind.push_back(location);
  }
  if (!behind.empty()) {
    notes.push_back(
        fmt::format("Job data for {} covers less of this window than the rest, so totals "
                    "across locations are at least what is shown.",
                    name_some(behind)));
  }
}

void add_kept_notes(const Selection& selection, std::vector<std::string>& notes) {
  if (!selection.without_seconds().empty()) {
    notes.emplace_back(
        "Where the store keeps totals but not every job, peaks and percentiles under this filter "
        "are unknown.");
  }
  const WindowSet kept = selection.kept();
  const auto cuts_quarter = [&](Second edge, Second inside) {
    return edge % kQuarterHour != 0 && kept.contains(inside);
  };
  const Window window = selection.window;
  const bool ends_with_data = window.to >= stored_window(selection.reader()).to;
  if (cuts_quarter(window.from, window.from) ||
      (cuts_quarter(window.to, window.to - 1) && !ends_with_data)) {
    notes.emplace_back(
        "Totals here are kept by quarter of an hour, and this window cuts one, so its edge is "
        "approximate.");
  }
}

}  // namespace

Selection::Selection(store::Reader& reader, const Request& request, int64_t default_days)
    : reader_(&reader), request_(&request) {
  const Options& options = request.options;
  zone = options.has("month") && !options.has("tz") ? Zone::pacific()
                                                    : Zone(options.text("tz").value_or("UTC"));
  window = requested_window(reader, request, zone, default_days);
  filters = read_filters(reader, options);
}

const CapacityHistory& Selection::capacity() const { return store::capacity_history(reader()); }

Selection Selection::over(Window other) const {
  Selection moved = *this;
  moved.window = other;
  return moved;
}

Selection Selection::period_before() const {
  return over({std::max<Second>(0, window.from - window.seconds()), window.from});
}

Selection Selection::unfiltered() const {
  Selection whole = *this;
  whole.filters = {};
  return whole;
}

std::string Selection::where(Rows rows) const {
  std::vector<std::string> tests;
  for (const auto& [dimension, values] : conditions(*this, rows)) {
    std::string test = store::is_in(dimension.sql, values);
    if (dimension.name == "reservation" && std::ranges::contains(values, kOnDemand)) {
      test = fmt::format("({} OR reservation_id IS NULL)", test);
    }
    tests.push_back(std::move(test));
  }
  return tests.empty() ? "true" : join(tests, " AND ");
}

std::string Selection::job_counts() const {
  const std::string unknown = outcome_unknown_sql(*this);
  const std::string replaced = unknown.empty() ? ""
                                               : fmt::format(
                                                     "REPLACE (if({0}, NULL, errors) AS errors, "
                                                     "if({0}, 0, finished_jobs) AS finished_jobs)",
                                                     unknown);
  return fmt::format("(SELECT * {} FROM job_counts WHERE {} AND {})", replaced,
                     store::times_in("creation_time", window), where(Rows::jobs));
}

std::vector<std::string> Selection::filtered_columns() const {
  std::vector<std::string> columns;
  for (const auto& [dimension, values] : conditions(*this, Rows::use)) {
    columns.insert(columns.end(), dimension.stored_columns.begin(), dimension.stored_columns.end());
  }
  return columns;
}

bool Selection::filters_jobs() const {
  return !(filters.projects.empty() && filters.users.empty() && filters.job_types.empty() &&
           filters.teams.empty() && filters.labels.empty() && filters.query_hashes.empty());
}

bool Selection::includes(const Pool& pool) const {
  const auto is_in_pool = [&](const std::string& id) {
    const ReservationHistory* reservation = capacity().find(id);
    return reservation != nullptr &&
           std::ranges::any_of(reservation->spans, [&](const SettingSpan& span) {
             return reservation->pool(span.settings) == pool;
           });
  };
  return allows(filters.locations, pool.location) && allows(filters.editions, pool.edition) &&
         (filters.reservation_ids.empty() ||
          std::ranges::any_of(filters.reservation_ids, is_in_pool));
}

bool Selection::includes(const ReservationHistory& reservation,
                         const ReservationSettings& settings) const {
  return allows(filters.locations, reservation.location) &&
         allows(filters.editions, settings.edition) &&
         allows(filters.reservation_ids, reservation.id);
}

WindowSet Selection::covered(std::string_view location) const {
  const store::Coverage& coverage = store::coverage(reader());
  if (!location.empty()) return coverage.jobs(location).clip(window);

  std::vector<std::string> locations = filters.locations;
  if (locations.empty()) {
    for (const std::string& id : filters.reservation_ids) {
      locations.push_back(ReservationId::parse(id).value_or(ReservationId{}).location);
    }
  }
  if (locations.empty()) return coverage.jobs().clip(window);
  WindowSet any;
  for (const std::string& selected : locations) any.add(coverage.jobs(selected).clip(window));
  return any;
}

WindowSet Selection::kept() const {
  WindowSet hours;
  for (const auto& [keeping, windows] : store::kept_hours(reader()).windows) {
    if (allows(filters.locations, keeping.location)) hours.add(windows.clip(window));
  }
  return hours;
}

void Selection::note_missing_jobs(std::vector<std::string>& notes) const {
  const Window hours = kept().hull();
  if (hours.empty()) return;
  notes.push_back(fmt::format(
      "Between {} and {} the store keeps totals but not every job, so jobs are missing here.",
      format_time(to_micros(hours.from)), format_time(to_micros(hours.to))));
}

Answer Selection::answer(std::vector<std::string> columns) const {
  Answer empty{.table = {std::move(columns), {}}};
  empty.sections.push_back(
      {"window", Record{{"from", Time::at(window.from)}, {"to", Time::at(window.to)}}});
  add_coverage_notes(*this, empty.notes);
  note_unmatched_filters(*this, empty.notes);
  note_unknown_use(*this, empty.notes);
  add_kept_notes(*this, empty.notes);
  if (const std::string unread = reader().property("unread_admin_projects"); !unread.empty()) {
    empty.notes.push_back(fmt::format("Totals are partial: sync could not read the capacity of {}.",
                                      join(split(unread, ','), ", ")));
  }
  if (const std::string unread = reader().property("unread_job_locations"); !unread.empty()) {
    empty.notes.push_back(fmt::format("Totals are partial: sync could not read the jobs in {}.",
                                      join(split(unread, ','), ", ")));
  }
  return empty;
}

const std::vector<std::string>& known_reservations(store::Reader& reader) {
  return reader.cached<std::vector<std::string>>("reservation IDs", [&] {
    std::set<std::string> ids;
    for (const auto& reservation : store::capacity_history(reader).reservations)
      ids.insert(reservation.id);
    store::Result rows =
        reader.query(fmt::format("SELECT DISTINCT reservation_id FROM demand_days UNION "
                                 "SELECT {} FROM assignment_log WHERE reservation_name <> 'none'",
                                 store::kReservationIdSql));
    while (rows.next()) ids.emplace(rows.text(0));
    return std::vector(ids.begin(), ids.end());
  });
}

std::string resolve_reservation(store::Reader& reader, std::string_view name) {
  if (const auto id = ReservationId::parse(name)) return id->text();
  if (name == kFreePipelinePool) return std::string(name);
  const std::vector<std::string>& known = known_reservations(reader);
  std::vector<std::string> matches;
  std::ranges::copy_if(known, std::back_inserter(matches),
                       [&](const std::string& id) { return reservation_name(id) == name; });
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) {
    throw UsageError("no reservation is named '{}'; the store has {}", name,
                     known.empty() ? "none" : name_some(known, 10));
  }
  throw UsageError("'{}' names several reservations; give one of {}", name, join(matches, ", "));
}

}  // namespace slotwise::analysis
