#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <unordered_map>

#include "analysis/buckets.h"
#include "base/error.h"
#include "base/units.h"
#include "diagnose/diagnose.h"
#include "diagnose/query_name.h"
#include "diagnose/query_runs.h"
#include "diagnose/statistics.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

struct LatestRun {
  std::string name;
  std::string job_id;
  std::string project_id;
  std::string user_email;
};

// By job key, what the latest run of each query tells of it.
std::unordered_map<int64_t, LatestRun> read_latest_runs(const analysis::Selection& selection,
                                                        const std::vector<Query>& queries) {
  std::unordered_map<int64_t, LatestRun> latest;
  for (const Query& query : queries) latest[query.runs.back().job_key];
  if (latest.empty()) return latest;
  auto rows = selection.reader().query(fmt::format(
      "SELECT job_key, labels, destination_table, referenced_tables, job_id, project_id, "
      "user_email FROM job_facts WHERE {} AND job_key IN (SELECT unnest('[{}]'::BIGINT[]))",
      store::times_in("creation_time", selection.window),
      fmt::join(latest | std::views::keys, ",")));
  while (rows.next()) {
    latest[rows.integer(0)] = {query_name(rows.text(1), rows.text(2), rows.text(3)),
                               std::string(rows.text(4)), std::string(rows.text(5)),
                               std::string(rows.text(6))};
  }
  return latest;
}

std::string_view regression_of(const Trend& run_time, const Trend& slot_time) {
  if (run_time.regressed) return slot_time.regressed ? "slower and heavier" : "slower";
  return slot_time.regressed ? "heavier" : "";
}

bool has_regressed(const Query& query) {
  return query.run_time_trend().regressed || query.slot_time_trend().regressed;
}

}  // namespace

Answer queries(store::Reader& reader, const Request& request) {
  const analysis::Selection selection(reader, request);
  std::vector<Query> found = read_queries(selection);
  const bool has_every_job = selection.kept().empty();
  double all_slot_ms = 0;
  for (const Query& query : found) all_slot_ms += query.slot_ms;
  if (request.options.flag("regressed")) std::erase_if(found, std::not_fn(has_regressed));
  const auto latest_runs = read_latest_runs(selection, found);
  Answer answer =
      selection.answer({"query_hash", "name", "runs", "slot_hours", "share", "p50_run_seconds",
                        "p95_run_seconds", "max_run_seconds", "p50_slot_ms", "p50_bytes_processed",
                        "run_time_change", "slot_time_change", "regression", "project_id",
                        "user_email", "last_run_time", "last_job_id"});
  for (const Query& query : found) {
    const LatestRun& latest = latest_runs.at(query.runs.back().job_key);
    const std::vector<double> seconds = figures_of(query.runs, &Run::run_seconds);
    const Trend run_time = query.run_time_trend();
    const Trend slot_time = query.slot_time_trend();
    answer.table.rows.push_back(
        {query.hash, text_or_null(latest.name), std::ssize(query.runs),
         query.slot_ms / kSlotMsPerHour,
         has_every_job ? ratio(query.slot_ms, all_slot_ms) : Value(),
         or_null(percentile(seconds, 50)), or_null(percentile(seconds, 95)),
         or_null(percentile(seconds, 100)), or_null(median_of(query.runs, &Run::slot_ms)),
         or_null(median_of(query.runs, &Run::bytes_processed)), run_time.change(),
         slot_time.change(), text_or_null(regression_of(run_time, slot_time)),
         text_or_null(latest.project_id), text_or_null(latest.user_email),
         Time{query.runs.back().created}, latest.job_id});
  }
  selection.note_missing_jobs(answer.notes);
  return answer;
}

Answer query_history(store::Reader& reader, const Request& request) {
  const analysis::Selection selection(reader, request);
  if (selection.filters.query_hashes.size() != 1) {
    throw UsageError("query-history needs one --query HASH; `slotwise report queries` lists them");
  }
  const auto buckets = analysis::Buckets::every(request.options.duration("step").value_or(kDay),
                                                selection.window, selection.zone);
  std::vector<std::vector<Run>> runs(buckets.size());
  for (const Query& query : read_queries(selection)) {
    for (const Run& run : query.runs) runs[buckets.index(to_second(run.created))].push_back(run);
  }
  const WindowSet covered = selection.covered();
  Answer answer = selection.answer({"time", "coverage", "runs", "p50_run_seconds",
                                    "p95_run_seconds", "p50_slot_hours", "p50_bytes_processed"});
  for (size_t index = 0; index < buckets.size(); ++index) {
    const Second read = covered.seconds_in(buckets[index]);
    const std::vector<double> seconds = figures_of(runs[index], &Run::run_seconds);
    answer.table.rows.push_back(
        {Time::at(buckets.start(index)), ratio(read, buckets[index].seconds()),
         read > 0 || !runs[index].empty() ? Value(std::ssize(runs[index])) : Value(),
         or_null(percentile(seconds, 50)), or_null(percentile(seconds, 95)),
         or_null(median_of(runs[index], &Run::slot_ms).transform([](double slot_ms) {
           return slot_ms / kSlotMsPerHour;
         })),
         or_null(median_of(runs[index], &Run::bytes_processed))});
  }
  selection.note_missing_jobs(answer.notes);
  return answer;
}

}  // namespace slotwise::diagnose
