#include "diagnose/usual.h"

#include <fmt/format.h>

#include "diagnose/query_name.h"
#include "diagnose/statistics.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

constexpr Second kLongAgo = 100 * kDay;  // three runs of a monthly query
constexpr size_t kEnoughRuns = 3;
constexpr int kMostRuns = 200;
constexpr int kMostNearbyRuns = 60;

struct Likeness {
  std::string sql;  // empty if nothing tells which jobs are runs of the same query
  std::string_view shared;
};

// Only successful, uncached queries have a hash, so the rest are matched by what else they share.
Likeness likeness_of(store::Reader& reader, const JobRecord& job) {
  const std::string place = fmt::format("location = {} AND {} is_script",
                                        store::quoted(job.location), job.is_script ? "" : "NOT");
  const auto same = [&](std::string_view column, std::string_view value) {
    return fmt::format("{} AND {} = {}", place, column, store::quoted(value));
  };
  if (!job.query_hash.empty()) return {same("query_hash", job.query_hash)};
  const std::string kind = fmt::format(
      " AND project_id = {} AND job_type IS NOT DISTINCT FROM {} AND "
      "statement_type IS NOT DISTINCT FROM {}",
      store::quoted(job.project_id), store::literal(text_or_null(job.job_type)),
      store::literal(text_or_null(job.statement_type)));
  if (is_named_table(job.destination_table)) {
    return {same("destination_table", job.destination_table) + kind, "destination table"};
  }
  const std::string text = to_text(reader.value("SELECT query FROM job_facts WHERE " + job.row()));
  if (!text.empty()) return {same("query", text) + kind, "text"};
  if (!query_name(job.labels, "", "").empty()) return {same("labels", job.labels) + kind, "labels"};
  return {};
}

// Keys are hashes, so the lowest are a sample from all over the window.
std::vector<JobRecord> successful_runs(const analysis::Selection& selection, const JobRecord& job,
                                       const Likeness& likeness, Micros from, Micros to) {
  return read_jobs(
      selection.reader(),
      fmt::format("creation_time >= {} AND creation_time < {} AND {} AND job_key <> {} AND "
                  "end_time IS NOT NULL AND start_time IS NOT NULL AND error_reason IS NULL AND "
                  "cache_hit IS NOT true ORDER BY job_key LIMIT {}",
                  store::literal(Time{from}), store::literal(Time{to}), likeness.sql, job.key,
                  kMostRuns),
      selection.request());
}

// Runs vary. Beyond three spreads a run is unusual, and at twice the median it always is, if the
// difference is worth a mention at all.
double if_unusual(double seconds, double median, double spread, double least) {
  return seconds - median > std::max(least, std::min(3 * spread, median)) ? seconds - median : 0;
}

void summarize(Usual& usual) {
  usual.queue_seconds = median_of(usual.runs, &JobRecord::queue_seconds).value_or(0);
  usual.run_seconds = median_of(usual.runs, &JobRecord::run_seconds).value_or(0);
  usual.slot_ms = median_of(usual.runs, &JobRecord::slot_ms);
  usual.bytes_processed = median_of(usual.runs, &JobRecord::bytes_processed);
  const auto off = [](double value, double middle) {
    return std::abs(value - middle) / (middle + 1);
  };
  std::ranges::sort(usual.runs, {}, [&](const JobRecord& run) {
    return std::pair(off(run.run_seconds().value_or(0), usual.run_seconds) +
                         off(run.queue_seconds(), usual.queue_seconds) +
                         off(run.slot_ms.value_or(0), usual.slot_ms.value_or(0)),
                     -run.created);
  });
}

}  // namespace

Usual read_usual(const analysis::Selection& selection, const JobRecord& job) {
  Usual usual;
  const Likeness likeness = likeness_of(selection.reader(), job);
  if (likeness.sql.empty()) return usual;
  const auto runs_within = [&](Second from, Second to) {
    return successful_runs(selection, job, likeness, job.created + to_micros(from),
                           job.created + to_micros(to));
  };
  usual.runs = runs_within(-kRecent, 0);
  if (usual.runs.size() < kEnoughRuns) usual.runs = runs_within(-kLongAgo, 0);
  if (usual.runs.empty()) {
    usual.runs = runs_within(0, kRecent);
    if (usual.runs.empty()) return usual;
    usual.notes.emplace_back("No earlier run is stored, so the usual run is that of later ones.");
  }
  if (usual.runs.size() < kEnoughRuns) {
    usual.notes.emplace_back("The usual run rests on fewer than three runs.");
  }
  if (!likeness.shared.empty()) {
    usual.notes.push_back(
        fmt::format("The job has no query hash, so its other runs are the jobs with the same {}.",
                    likeness.shared));
  }
  summarize(usual);
  return usual;
}

double unusual_wait(const JobRecord& job, const Usual& usual) {
  const double whole =
      usual.known() ? usual.queue_seconds + usual.run_seconds : job.run_seconds().value_or(0);
  return if_unusual(job.queue_seconds(), usual.queue_seconds,
                    spread_of(usual.runs, &JobRecord::queue_seconds), std::max(2.0, whole / 10));
}

double unusual_overrun(const JobRecord& job, const Usual& usual) {
  return if_unusual(job.run_seconds().value_or(0), usual.run_seconds,
                    spread_of(usual.runs, &JobRecord::run_seconds),
                    std::max(1.0, usual.run_seconds / 4));
}

std::vector<JobRecord> read_nearby_runs(const analysis::Selection& selection,
                                        const JobRecord& job) {
  const Likeness likeness = likeness_of(selection.reader(), job);
  if (likeness.sql.empty()) return {job};
  const Second created = to_second(job.created);
  std::vector<JobRecord> runs = read_jobs(
      selection.reader(),
      fmt::format("{} AND {} ORDER BY abs(epoch_us(creation_time) - {}), job_key <> {} LIMIT {}",
                  store::times_in("creation_time", {created - kRecent, created + kRecent}),
                  likeness.sql, job.created, job.key, kMostNearbyRuns),
      selection.request());
  std::ranges::sort(runs, {}, &JobRecord::created);
  return runs;
}

}  // namespace slotwise::diagnose
