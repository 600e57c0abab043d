// The runs that stand out most from the rest of their query's, each with its likeliest cause.

#include <map>

#include "diagnose/diagnose.h"
#include "diagnose/explanation.h"
#include "diagnose/query_runs.h"
#include "diagnose/statistics.h"

namespace slotwise::diagnose {
namespace {

constexpr int64_t kDefaultRuns = 10;
constexpr int kMostOfAReservation = 3;
constexpr size_t kLeastRunsToJudge = 5;
constexpr double kLeastDelaySeconds = 30;

struct Outlier {
  const Run* run;
  double surprise;
  bool mostly_queued;
};

std::optional<double> duration(const Run& run) {
  return run.run_seconds().transform([&](double seconds) { return seconds + run.queue_seconds; });
}

// A query's slowest run, if it took 1.5 times the median. The more its runs scatter anyway, the
// less that surprises.
std::optional<Outlier> slowest_of(const Query& query) {
  const std::vector<double> durations = figures_of(query.runs, duration);
  if (durations.size() < kLeastRunsToJudge) return std::nullopt;
  const Run& slowest = *std::ranges::max_element(query.runs, {}, duration);
  const double median = *percentile(durations, 50);
  const double delay = *duration(slowest) - median;
  if (delay < std::max(median / 2, kLeastDelaySeconds)) return std::nullopt;
  const double scatter = *percentile(durations, 75) - *percentile(durations, 25);
  return Outlier{&slowest, delay / (scatter + kLeastDelaySeconds),
                 slowest.queue_seconds > delay / 2};
}

// One crowded reservation slows many queries, and would fill the list with the same story.
std::vector<Outlier> most_surprising(std::vector<Outlier> outliers, size_t wanted) {
  std::ranges::stable_sort(outliers, std::greater{}, &Outlier::surprise);
  std::map<std::pair<int64_t, bool>, int> listed;
  std::vector<Outlier> chosen;
  for (const Outlier& outlier : outliers) {
    const int alike = listed[{outlier.run->reservation_key, outlier.mostly_queued}]++;
    if (chosen.size() < wanted && alike < (outlier.mostly_queued ? 1 : kMostOfAReservation))
      chosen.push_back(outlier);
  }
  return chosen;
}

}  // namespace

Answer slow_runs(store::Reader& reader, const Request& request) {
  const analysis::Selection selection(reader, request);
  const int64_t wanted = request.options.count("top").value_or(kDefaultRuns);
  const std::vector<Query> queries = read_queries(selection);
  std::vector<Outlier> outliers;
  for (const Query& query : queries) {
    if (const auto outlier = slowest_of(query)) outliers.push_back(*outlier);
  }
  Answer answer = selection.answer({"job_id", "project_id", "name", "creation_time",
                                    "reservation_id", "cause", "delay_seconds", "evidence"});
  Table competitors{{"job_id", "project_id"}};  // whom the evidence may name
  for (const Outlier& outlier : most_surprising(std::move(outliers), wanted)) {
    const JobRecord job = outlier.run->record(selection);
    Row row{job.job_id, text_or_null(job.project_id), text_or_null(job.name()), Time{job.created},
            text_or_null(job.reservation_id)};
    Explanation explained = explain_job(selection.unfiltered().over(job.lifetime()), job);
    for (size_t place = 0; place < explained.competitors.rows.size(); ++place) {
      competitors.rows.push_back({explained.competitors.at(place, "job_id"),
                                  explained.competitors.at(place, "project_id")});
    }
    row.append_range(std::move(explained).answer().table.rows.front());
    answer.table.rows.push_back(std::move(row));
  }
  answer.sections.push_back({"competitors", std::move(competitors)});
  selection.note_missing_jobs(answer.notes);
  return answer;
}

}  // namespace slotwise::diagnose
