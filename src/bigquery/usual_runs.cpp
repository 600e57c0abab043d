#include "bigquery/usual_runs.h"

#include <set>

#include "base/text.h"
#include "store/kept_hours.h"
#include "store/sql.h"

namespace slotwise::bigquery {
namespace {

// These bound the length of a query, and the partitions that it scans.
constexpr size_t kMostJobsAQuery = 500;
constexpr Second kLongestSpread = 7 * kDay;

struct Batch {
  Window created;  // of the runs
  Second first_job = 0;
  std::set<std::string> projects;
  std::vector<std::string> jobs;
};

Query runs_query(const ViewAddress& jobs, const Batch& batch) {
  const View& declared = view(ViewId::jobs);
  const auto field = [&](std::string_view path) {
    return flattened(declared.fields[declared.find(path).value()], {});
  };
  return {jobs.location,
          store::sql_file(
              "bigquery/usual_runs",
              {{"hash", field("query_info.query_hashes.normalized_literals")},
               {"table", field("destination_table")},
               {"jobs", jobs.path()},
               {"created", within("creation_time", batch.created)},
               {"projects", in_quotes(std::vector(batch.projects.begin(), batch.projects.end()))},
               {"heavy", join(batch.jobs, ",\n    ")},
               {"most", std::to_string(store::kUsualRuns)},
               {"reach", std::to_string(store::kUsualFrom)}}),
          4};
}

}  // namespace

std::vector<Read> reads_of_usual_runs(store::Reader& reader, const Settings& settings,
                                      const ViewAddress& jobs, Window window) {
  if (!settings.runaway_slot_ms) return {};
  const WindowSet summarized = store::kept_hours(reader).summarized(jobs.location);
  const Second read_from = store::coverage(reader).jobs(jobs.location).hull().from;
  store::Result rows = reader.query(
      store::sql_file("bigquery/jobs_without_runs",
                      {{"reach", std::to_string(store::kUsualFrom)},
                       {"read_from", std::to_string(read_from)},
                       {"location", store::quoted(jobs.location)},
                       {"heavy", store::heavy_jobs(window, *settings.runaway_slot_ms)}}));
  std::vector<Batch> batches;
  while (rows.next()) {
    const Second created = rows.integer(4);
    const Second from = rows.integer(5);
    if (summarized.seconds_in({from, created}) == 0) continue;
    if (batches.empty() || batches.back().jobs.size() == kMostJobsAQuery ||
        created - batches.back().first_job > kLongestSpread) {
      batches.push_back({{std::max(created - store::kUsualFrom, from - kJobLookback)}, created});
    }
    Batch& batch = batches.back();
    batch.created.to = created;
    batch.projects.emplace(rows.text(1));
    batch.jobs.push_back(fmt::format("({}, {}, {}, {}, {}, {})", rows.integer(0),
                                     in_quotes(rows.text(1)), in_quotes(rows.text(2)),
                                     in_quotes(rows.text(3)), created, from));
  }
  std::vector<Read> reads;
  reads.reserve(batches.size());
  for (const Batch& batch : batches) {
    reads.push_back(
        {.kind = ReadKind::usual_runs, .address = jobs, .query = runs_query(jobs, batch)});
  }
  return reads;
}

void keep_usual_runs(store::Writer& writer, Cells cells) {
  writer.connection().execute(
      fmt::format("DELETE FROM kept_runs WHERE job_key = {0}::BIGINT; INSERT INTO kept_runs VALUES "
                  "({0}, {1}, {2}, {3})",
                  store::quoted(cells[0]), store::literal(text_or_null(cells[1])),
                  store::quoted(cells[2]), store::literal(text_or_null(cells[3]))));
}

}  // namespace slotwise::bigquery
