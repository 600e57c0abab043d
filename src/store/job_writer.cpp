#include "store/job_writer.h"

#include <fmt/format.h>

#include <map>

#include "base/memory.h"
#include "store/job_flush.h"
#include "store/sql.h"
#include "store/stored_jobs.h"

namespace slotwise::store {
namespace {

// A million jobs with their timelines fit the first batch. By the next, DuckDB has filled its own
// buffers, and the process must still stay under 2 GiB.
constexpr size_t kFirstBatchBytes = size_t{900} << 20;
constexpr size_t kLaterBatchBytes = size_t{560} << 20;

bool is_unfinished(const Job& job) { return job.state == "PENDING" || job.state == "RUNNING"; }

}  // namespace

JobWriter::JobWriter(Connection& connection, Micros now, const Progress& progress,
                     WriteSummary& summary)
    : connection_(connection), now_(now), progress_(progress), summary_(summary) {}

void JobWriter::add_job(const Job& job) {
  // Not between a second and the description of its job that follows.
  if (job.listed) flush_if_full();
  BatchJob& entry = batch_->find_or_add({job.location, job.project_id, job.job_id});
  Job sighting = job;
  const bool has_ended = job.end_time || !job.error_reason.empty();
  if (has_ended && (job.state.empty() || !job.listed)) sighting.state = "DONE";
  batch_->add_sighting(entry, sighting);
  entry.listings += job.listed ? 1 : 0;
  // The later rows of a job that has ended only repeat this one, once it names a reservation.
  if (!job.listed && entry.described_in_state && job.end_time && !job.reservation_id.empty()) {
    entry.described_in_state = JobState::done;
  }
  if (job.listed && is_unfinished(sighting)) in_source_.push_back(&entry);
}

bool JobWriter::add_second(const JobRef& job, std::string_view reservation_id,
                           const JobSecond& second) {
  flush_if_full();
  BatchJob& entry = batch_->find_or_add(job);
  batch_->add_second(entry, reservation_id, second);
  if (!entry.described_in_state) {
    in_source_.push_back(&entry);
  } else if (second.state <= *entry.described_in_state ||
             (entry.job.listed && entry.job.end_time &&
              entry.job.reservation_id == reservation_id)) {
    return false;
  }
  entry.described_in_state = second.state;
  return true;
}

void JobWriter::end_source(Second time) {
  for (BatchJob* entry : in_source_) {
    entry->seen_until = std::max(entry->seen_until, time);
    entry->described_in_state.reset();
  }
  in_source_.clear();
}

// The source's end is not known yet, so its unfinished jobs are carried into the next batch.
void JobWriter::flush_if_full() {
  if (batch_->bytes() < (created_.empty() ? kFirstBatchBytes : kLaterBatchBytes)) return;
  auto next = std::make_unique<JobBatch>();
  std::vector<BatchJob*> carried;
  for (const BatchJob* entry : in_source_) {
    const Job& job = entry->job;
    if (!is_unfinished(job) || !job.creation_time || next->bytes() > kLaterBatchBytes / 4) continue;
    carried.push_back(&next->find_or_add({job.location, job.project_id, job.job_id}));
    next->add_sighting(*carried.back(), job);
  }
  flush();
  batch_ = std::move(next);
  in_source_ = std::move(carried);
}

void JobWriter::flush() {
  widen(created_, flush_jobs(*batch_, {connection_, now_, progress_, summary_, touched_}));
  batch_ = std::make_unique<JobBatch>();
  release_freed_memory();
}

// An export without project_id names the same jobs as one with it, and they must not count twice.
void JobWriter::join_jobs_without_project() {
  const std::string in_window = times_in("creation_time", created_);
  if (connection_.integer(fmt::format(
          "SELECT 1 FROM job_facts WHERE {} AND project_id IS NULL LIMIT 1", in_window)) == 0) {
    return;
  }
  std::map<std::string, std::vector<int64_t>> keys_by_project;
  for (Result rows =
           connection_.query(sql_file("store/jobs_without_project", {{"window", in_window}}));
       rows.next();) {
    keys_by_project[std::string(rows.text(1))].push_back(rows.integer(0));
  }
  const WriteSummary before = summary_;
  for (const auto& [project_id, keys] : keys_by_project) {
    const JobExtent extent =
        load_stored_jobs(connection_, *batch_,
                         in_window + " AND job_key " + among_keys(connection_, keys), project_id);
    delete_jobs(connection_, "job_facts", keys, in_window);
    delete_jobs(connection_, "job_use", keys, seconds_in("period", extent.use));
    touched_.add(extent.use);
  }
  flush();
  summary_ = before;
}

WindowSet JobWriter::finish() {
  end_source(to_second(now_));
  flush();
  if (!created_.empty()) join_jobs_without_project();
  return touched_;
}

}  // namespace slotwise::store
