#include "diagnose/query_runs.h"

#include <ankerl/unordered_dense.h>

#include "diagnose/statistics.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

constexpr size_t kLeastRunsEachSide = 3;
constexpr double kRegressed = 1.5;

// The latest quarter of the values, but three if there are six, against the first half.
Trend trend_of(const std::vector<double>& values, double least_rise) {
  const size_t half = values.size() / 2;
  if (half == 0) return {};
  const size_t latest = std::max(values.size() / 4, std::min(kLeastRunsEachSide, half));
  const std::vector before(values.begin(), values.begin() + half);
  const std::vector lately(values.end() - latest, values.end());
  Trend trend{percentile(before, 50), percentile(lately, 50)};
  trend.regressed = half >= kLeastRunsEachSide && *trend.lately >= kRegressed * *trend.before &&
                    *trend.lately - *trend.before >= least_rise &&
                    percentile(lately, 25) > percentile(before, 90);
  return trend;
}

std::vector<Query> read_runs(const analysis::Selection& selection) {
  std::vector<Query> queries;
  ankerl::unordered_dense::map<std::string, size_t> index_by_hash;
  const std::string sql = store::sql_file(
      "diagnose/query_runs", {{"window", store::times_in("creation_time", selection.window)},
                              {"filters", selection.where(analysis::Rows::jobs)}});
  const auto turn = selection.reader().turn();
  auto rows = selection.reader().stream(sql);
  std::string hash;
  const auto figure = [&](size_t column) {
    return rows.is_null(column) ? std::nan("") : rows.real(column);
  };
  while (rows.next()) {
    hash = rows.text(0);
    const auto [entry, is_new] = index_by_hash.try_emplace(hash, queries.size());
    if (is_new) queries.push_back({hash});
    Query& query = queries[entry->second];
    query.runs.push_back({rows.integer(1), rows.integer(2), figure(3), figure(4), figure(5),
                          rows.real(6), rows.integer(7)});
    query.slot_ms += rows.real(4);
  }
  return queries;
}

}  // namespace

JobRecord Run::record(const analysis::Selection& selection) const {
  return read_jobs(selection.reader(), job_at(job_key, created), selection.request()).at(0);
}

Value Trend::change() const { return before ? ratio(*lately - *before, *before) : Value(); }

Trend Query::run_time_trend() const { return trend_of(figures_of(runs, &Run::run_seconds), 1); }

Trend Query::slot_time_trend() const {
  const auto if_complete = [](const Run& run) {
    return run.run_seconds() ? run.slot_ms() : std::nullopt;
  };
  return trend_of(figures_of(runs, if_complete), 1000);
}

std::vector<Query> read_queries(const analysis::Selection& selection) {
  std::vector<Query> queries = read_runs(selection);
  for (Query& query : queries) {
    std::ranges::sort(query.runs, {},
                      [](const Run& run) { return std::pair(run.created, run.job_key); });
  }
  std::ranges::sort(queries, [](const Query& a, const Query& b) {
    return std::tie(b.slot_ms, a.hash) < std::tie(a.slot_ms, b.hash);
  });
  return queries;
}

}  // namespace slotwise::diagnose
