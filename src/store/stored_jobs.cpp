#include "store/stored_jobs.h"

#include <fmt/format.h>

#include "model/job_merge.h"
#include "store/appender.h"
#include "store/job_rows.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

BatchJob& merge_stored_facts(JobBatch& batch, Job job, const JobFacts& facts,
                             std::string_view project_id) {
  if (!project_id.empty()) job.project_id = project_id;
  batch.keep_texts(job);
  JobBatch::Entry& place = batch.open(job);
  BatchJob& entry = *place.opened;
  Family& family = place.family;
  if (project_id.empty()) {
    entry.stored =
        StoredRows{facts_hash(job, facts), 0, facts.is_script ? Window{} : facts.use, job.listed};
  }

  // What was derived is derived again, but its grounds may not be in this batch.
  if (facts.labels_inherited) family.script_labels = std::exchange(job.labels, {});
  if (!job.listed) job.total_slot_ms.reset();
  family.has_children |= facts.is_script;
  family.has_failed_child |= facts.is_script && !facts.counted && !job.error_reason.empty();
  entry.seen_until = std::max(entry.seen_until, to_second(facts.seen_until.value_or(0)));
  entry.job = merge_sightings(job, entry.job);
  return entry;
}

}  // namespace

void widen(Window& window, Window other) {
  if (!other.empty()) window = {std::min(window.from, other.from), std::max(window.to, other.to)};
}

std::string among_keys(Connection& connection, const std::vector<int64_t>& keys) {
  connection.execute("CREATE OR REPLACE TEMP TABLE wanted_keys (key BIGINT)");
  Appender wanted(connection, "wanted_keys");
  for (const int64_t key : keys) wanted.add(key).end_row();
  wanted.finish();
  return "IN (SELECT key FROM wanted_keys)";
}

void load_stored_jobs(Connection& connection, JobBatch& batch, const std::string& where,
                      JobExtent& extent, std::string_view project_id) {
  std::vector<int64_t> keys;
  ankerl::unordered_dense::map<int64_t, BatchJob*> entries;

  for (Result rows = connection.stream(
           "SELECT * EXCLUDE (use_estimated, first_slot_ms, first_seconds) FROM job_facts WHERE " +
           where);
       rows.next();) {
    JobFacts facts;
    const Job job = read_facts_row(rows, facts);
    if (batch.has_stored(facts.key)) continue;
    const Second created = to_second(job.creation_time.value());
    widen(extent.created, {created, created + 1});
    widen(extent.use, facts.use);
    keys.push_back(facts.key);
    entries[facts.key] = &merge_stored_facts(batch, job, facts, project_id);
  }

  if (keys.empty() || extent.use.empty()) return;

  enum UseColumn : uint8_t { kPeriod, kKey, kReservation = 3, kEstimated = 11, kSeconds = 13 };
  Result rows = connection.stream(fmt::format("SELECT * FROM job_use WHERE {} AND job_key {}",
                                              seconds_in("period", extent.use),
                                              among_keys(connection, keys)));
  while (rows.next()) {
    BatchJob& entry = *entries.at(rows.integer(kKey));
    if (entry.stored) {
      RowHash hash;
      hash.add_row(rows);
      entry.stored->use += hash.value();
    }
    if (rows.integer(kEstimated) != 0) continue;
    entry.runs.push_back({batch.keep(rows.text(kReservation)), batch.keep(rows.text(kSeconds)),
                          rows.integer(kPeriod), true});
  }
}

void delete_jobs(Connection& connection, const std::vector<int64_t>& keys,
                 const JobExtent& extent) {
  if (keys.empty()) return;
  connection.execute(
      fmt::format("DELETE FROM job_rows WHERE {1} AND job_key {0}; DELETE FROM later_use WHERE "
                  "{2} AND job_key {0}",
                  among_keys(connection, keys), times_in("creation_time", extent.created),
                  seconds_in("period", extent.use)));
}

}  // namespace slotwise::store
