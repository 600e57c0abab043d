// A project whose jobs fail often, and far more often than they did in the day before.

#include <fmt/format.h>

#include <map>

#include "alerts/evidence.h"
#include "base/text.h"
#include "store/sql.h"

namespace slotwise::alerts {
namespace {

constexpr double kTimesUsual = 3;

struct Limits {
  Second length;
  double errors;
  double rate;
};

struct Tally {
  int64_t finished = 0;
  int64_t failed = 0;

  double rate() const { return finished == 0 ? 0 : static_cast<double>(failed) / finished; }
};

// One project's running totals.
struct Outcomes {
  std::string location;
  std::string project_id;
  std::map<Second, Tally> by_moment{{0, {}}};

  Tally in(Window window) const {
    const Tally first = std::prev(by_moment.upper_bound(window.from))->second;
    const Tally last = std::prev(by_moment.upper_bound(window.to))->second;
    return {last.finished - first.finished, last.failed - first.failed};
  }
};

Evidence errors_evidence(store::Reader& reader, const Outcomes& project, Window window) {
  const store::Substitutions values{
      {"created", created_for(window)},
      {"ended", store::times_in("end_time", window)},
      {"outcomes", outcomes_sql(window)},
      {"project", fmt::format("location = {} AND project_id IS NOT DISTINCT FROM {}",
                              store::quoted(project.location),
                              store::literal(text_or_null(project.project_id)))},
      {"most", std::to_string(kMostNamedJobs)}};
  Evidence evidence{.page = page("/errors", {{"project", project.project_id}},
                                 Window{window.from - kHour, window.to + kHour}.outer(kHour))};
  for (store::Result row = reader.query(store::sql_file("alerts/failed_jobs", values));
       row.next();) {
    evidence.jobs.push_back({std::string(row.text(0)), project.project_id, std::string(row.text(1)),
                             row.integer(2) / kSlotMsPerHour});
  }
  store::Result reason = reader.query(store::sql_file("alerts/commonest_reason", values));
  reason.next();
  const Tally tally = project.in(window);
  evidence.summary =
      fmt::format("{} of {} in {} failed within {}. The commonest reason was {}.",
                  readable_number(tally.failed), counted(tally.finished, "job"), project.project_id,
                  readable_duration(window.seconds()), reason.text(0));
  return evidence;
}

Signal errors_signal(const analysis::Selection& selection, const Outcomes& project, Limits limits) {
  const auto reaches = [&](Second time, double share_of_limits) {
    const Tally tally = project.in({time - limits.length, time});
    return tally.failed >= share_of_limits * limits.errors &&
           tally.rate() >= share_of_limits * limits.rate;
  };
  const auto is_unusual = [&](Second time) {
    const Second start = time - limits.length;
    return project.in({start, time}).rate() >=
           kTimesUsual * project.in({start - kDay, start}).rate();
  };
  return {
      project.project_id,
      project.location,
      {},
      sample(selection.window, [&](Second time) { return reaches(time, 1) && is_unusual(time); }),
      sample(selection.window, [&](Second time) { return reaches(time, 0.5); }),
      [=, &reader = selection.reader()](Second time) {
        return errors_evidence(reader, project, {time - limits.length, time});
      }};
}

std::vector<Signal> read_errors(const analysis::Selection& selection, Limits limits) {
  const Second recent_from = selection.window.from - limits.length;
  const store::Substitutions values{
      {"outcomes", outcomes_sql({recent_from - kDay, selection.window.to})},
      {"recent_from", std::to_string(recent_from)},
      {"least_errors", store::literal(limits.errors / 2)}};
  std::map<std::pair<std::string, std::string>, Outcomes> projects;
  for (store::Result row =
           selection.reader().query(store::sql_file("alerts/failing_projects", values));
       row.next();) {
    const std::pair<std::string, std::string> key(row.text(0), row.text(1));
    Outcomes& project = projects.try_emplace(key, key.first, key.second).first->second;
    project.by_moment[row.integer(2)] = {row.integer(3), row.integer(4)};
  }
  std::vector<Signal> signals;
  signals.reserve(projects.size());
  for (const auto& [key, project] : projects) {
    signals.push_back(errors_signal(selection, project, limits));
  }
  return signals;
}

}  // namespace

Rule errors_rule(const RuleSettings& settings) {
  const Limits limits{settings.duration("within", 30 * kMinute),
                      settings.positive("count").value_or(20),
                      settings.positive("rate", 1).value_or(0.1)};
  return {.looks_back = limits.length, .read = std::bind_back(read_errors, limits)};
}

}  // namespace slotwise::alerts
