#include "app/catalogue.h"
#include "app/cost_of_queries.h"
#include "app/opened_jobs.h"
#include "diagnose/attention.h"
#include "diagnose/diagnose.h"

namespace slotwise::app {
namespace {

OptionList job_options() {
  return {{"project", "ID", "The job's project, where its ID alone is ambiguous"},
          {"location", "LOCATION", "The job's location, likewise"}};
}

Arguments jobs(size_t least, size_t most) {
  return {"job", "A job's ID, or PROJECT:LOCATION.ID", least, most};
}

// The finders are listed here, above the modules that they come from.
Answer attention(store::Reader& reader, const Request& request) {
  const std::vector<diagnose::Finder> finders = {
      diagnose::find_saturation,
      diagnose::find_runaway_jobs,
      diagnose::find_long_queues,
      diagnose::find_error_spikes,
      diagnose::find_regressions,
      diagnose::find_renewals,
      find_waste,
  };
  return diagnose::attention(analysis::Selection(reader, request), finders);
}

}  // namespace

std::vector<Command> diagnose_commands() {
  return {
      {"explain", Route::shared, "Why a job, or a reservation's period, was slow",
       "explain bquxjob_4f1a_19c2", open_and_explain,
       job_options() + window_options() +
           OptionList{{"reservation", "NAME", "Without a job: the reservation to explain"},
                      {"offline", "", "Fetch nothing from BigQuery", OptionKind::flag}},
       jobs(0, 1)},
      {"compare", Route::shared, "Two jobs side by side, or one beside a typical run of its query",
       "compare bquxjob_4f1a_19c2 bquxjob_77b0_19c1", open_and_compare, job_options(), jobs(1, 2)},
      {"job", Route::shared, "A job's facts, stages, statements and other runs",
       "job bquxjob_4f1a_19c2", open_job, job_options(), jobs(1, 1)},
      {"job-load", Route::shared, "A job's slots over time, beside its reservation's load",
       "job-load bquxjob_4f1a_19c2 --format csv", diagnose::job_load,
       job_options() + window_options() +
           OptionList{{"points", "N", "About this many rows at most (default 400)"}},
       jobs(1, 1)},
      {"attention", Route::report, "What needs attention, most urgent first",
       "report attention --last 7d", attention, report_options()},
      {"top-jobs", Route::report, "The jobs that used the most slots within the window",
       "report top-jobs --reservation etl --from 2026-05-04T09:00 --to 2026-05-04T09:10",
       diagnose::top_jobs,
       report_options() + OptionList{{"top", "N", "How many jobs to list (default 100)"}}},
      {"queries", Route::report, "Queries by slot time, with cost, run times and trends",
       "report queries --limit 20", queries_with_cost,
       report_options() +
           OptionList{
               {"regressed", "", "Only those that have become slower or heavier", OptionKind::flag},
               {"without-cost", "", "Leave out the cost, which takes the longest",
                OptionKind::flag},
               {"top", "N", "Keep the N heaviest queries and sum the rest as (other)"}}},
      {"slow-runs", Route::report,
       "Runs that took far longer than their query usually does, and why",
       "report slow-runs --last 7d", diagnose::slow_runs,
       report_options() + OptionList{{"top", "N", "How many runs to list (default 10)"}}},
      {"query-history", Route::report, "One query's runs, run time and slot time, day by day",
       "report query-history --query HASH", diagnose::query_history,
       report_options() + OptionList{{"step", "LENGTH", "The length of a row (default 1d)"}}},
  };
}

}  // namespace slotwise::app
