#include "app/catalogue.h"
#include "app/syncing.h"
#include "reports/reports.h"

namespace slotwise::app {
namespace {

Command report(std::string_view name, Reads run, std::string_view summary, std::string_view example,
               const OptionList& own_options = {}) {
  return {name, Route::report, summary, example, run, report_options() + own_options};
}

Answer status(store::Reader& reader, const Request& request) {
  Answer answer = reports::status(reader, request);
  if (uses_sync(reader, request)) answer.sections.push_back({"sync", sync_status(reader, request)});
  return answer;
}

std::vector<Command> use_reports() {
  const OptionList capacity{{"capacity", "",
                             "Without --by, add the mean baseline and autoscaled slots",
                             OptionKind::flag}};
  return {
      report("daily", reports::daily, "Slot use for each day, against the slots committed",
             "report daily --last 30d --by project --top 10", grouping_options() + capacity),
      report("hourly", reports::hourly, "Slot use for each hour",
             "report hourly --last 7d --tz Europe/Paris", grouping_options() + capacity),
      report("heatmap", reports::heatmap, "Mean slots for each hour of the week",
             "report heatmap --tz America/New_York"),
      report("breakdown", reports::breakdown, "Slot use over the whole window, largest group first",
             "report breakdown --by user --top 20", grouping_options()),
      report("labels", reports::labels, "Slot use for each job label", "report labels --limit 20"),
      report("use-summary", reports::use_summary, "Totals of use, against the period before",
             "report use-summary --last 7d"),
      report("timeline", reports::timeline, "Use, capacity and queue of each reservation over time",
             "report timeline --reservation etl --last 1h --step 10s",
             {{"step", "LENGTH", "The length of each period, from 1s"},
              {"points", "N",
               "Without --step, choose one that gives at most N periods (default 720)"}}),
  };
}

std::vector<Command> capacity_reports() {
  return {
      report("utilization", reports::utilization, "Which reservations are over- or under-used",
             "report utilization --last 7d"),
      report("pools", reports::pools, "Use against commitments for each location and edition",
             "report pools"),
      report("reservations", reports::reservations, "The live reservations and their settings",
             "report reservations"),
      report("assignments", reports::assignments,
             "The live assignments, with their reservation's capacity",
             "report assignments --reservation etl",
             {{"assignee", "TEXT", "Only assignees whose ID holds this text"},
              {"assignee-type", "TYPE", "Only PROJECT, FOLDER or ORGANIZATION"}}),
      report("commitments", reports::commitments, "The live commitments", "report commitments"),
      report("changes", reports::changes, "Changes to reservations, commitments and assignments",
             "report changes --last 30d"),
  };
}

std::vector<Command> job_reports() {
  return {
      report(
          "jobs", reports::jobs, "The jobs created in the window, newest first",
          "report jobs --sort -total_slot_ms --limit 20",
          {{"search", "TEXT", "Only jobs whose ID or a label value holds this text"},
           {"state", "STATE", "Only PENDING, RUNNING, DONE or FAILED jobs", OptionKind::repeated},
           {"reason", "REASON", "Only jobs that failed for this reason", OptionKind::repeated},
           {"statement-type", "TYPE", "Only this kind of statement, such as MERGE"}}),
      report("job-summary", reports::job_summary, "Totals of jobs, against the period before",
             "report job-summary --last 7d"),
      report("job-timeline", reports::job_timeline, "Each second of each job in a reservation",
             "report job-timeline --reservation etl --last 5m",
             {{"job", "ID", "Only this job", OptionKind::repeated}}),
      report("errors", reports::errors, "Failed jobs; --by also takes reason and statement_type",
             "report errors --by project,reason",
             grouping_options() +
                 OptionList{{"step", "LENGTH", "A row for each period, such as 1h or 1d"}}),
  };
}

}  // namespace

std::vector<Command> report_commands() {
  std::vector<Command> commands{
      {"status", Route::shared, "What the store covers, its gaps and its size", "status", status},
      {"sql",
       Route::cli_only,
       "Run a read-only DuckDB query over views named as BigQuery's",
       "sql \"SELECT user_email, count(*) FROM JOBS GROUP BY 1\"",
       reports::user_sql,
       paging_options(),
       {"query", "One SELECT statement", 1, 1}},
  };
  for (const auto part : {use_reports, capacity_reports, job_reports})
    commands.append_range(part());
  return commands;
}

}  // namespace slotwise::app
