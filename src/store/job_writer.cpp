#include "store/job_writer.h"

#include <fmt/format.h>

#include <map>

#include "store/sql.h"
#include "store/stored_jobs.h"

namespace slotwise::store {
namespace {

// An export without project_id names the same jobs as one with it, and they must not count twice.
void join_jobs_without_project(Window created, const FlushContext& context) {
  Connection& connection = context.connection;
  const std::string in_window = times_in("creation_time", created);
  if (connection.integer(fmt::format(
          "SELECT 1 FROM job_facts WHERE {} AND project_id IS NULL LIMIT 1", in_window)) == 0) {
    return;
  }
  std::map<std::string, std::vector<int64_t>> keys_by_project;
  for (Result rows =
           connection.query(sql_file("store/jobs_without_project", {{"window", in_window}}));
       rows.next();) {
    keys_by_project[std::string(rows.text(1))].push_back(rows.integer(0));
  }
  JobBatch batch;
  for (const auto& [project_id, keys] : keys_by_project) {
    JobExtent extent;
    load_stored_jobs(connection, batch, in_window + " AND job_key " + among_keys(connection, keys),
                     extent, project_id);
    delete_jobs(connection, keys, extent);
    context.touched.add(extent.use);
  }
  const WriteSummary before = context.summary;
  JobFlush flush(context);
  if (!batch.entries().empty()) flush.add(batch);
  flush.finish();
  context.summary = before;
}

}  // namespace

void store_jobs(JobSpool& spool, const FlushContext& context) {
  JobBatch batch;
  if (!spool.fill(batch, JobSpool::kSmall)) return;
  JobFlush flush(context);
  do {
    context.progress("Storing jobs", spool.fraction_taken());
    flush.add(batch, spool.next_hour());
    // Small batches stay in the processor's cache, and large ones share the cost of a search.
  } while (spool.fill(batch, flush.has_read_store() ? JobSpool::kLarge : JobSpool::kSmall));
  flush.finish();
  join_jobs_without_project(flush.created(), context);
}

}  // namespace slotwise::store
