#include "demo/job_views.h"

#include "base/text.h"
#include "base/units.h"
#include "demo/stage_plan.h"
#include "model/reservation_id.h"

namespace slotwise::demo {
namespace {

constexpr int64_t kMiB = int64_t{1} << 20;
constexpr int64_t kGiB = int64_t{1} << 30;

// Plans for all would slow the start, so only the jobs that a visitor is likely to open have one.
bool keeps_plan(const Run& run, Second now) {
  const Second age = now - run.created;
  return run.query().is_story || age < 12 * kHour ||
         (age < 7 * kDay && *run.ended - run.created > 5 * kMinute);
}

// What a job has in common with the other runs of its query.
Job job_of(const Task& task) {
  const Query& query = *task.query;
  return {
      .location = query.location,
      .project_id = query.project,
      .user_email = task.user,
      .job_type = query.job_type,
      .statement_type = query.statement_type,
      .priority = query.priority,
  };
}

std::string reservation_id_of(const Run& run) {
  if (run.query().job_type != "QUERY") return std::string(kFreePipelinePool);
  return run.reservation != nullptr && !run.task().cache_hit ? run.reservation->id() : "";
}

void set_bytes(Job& job, int64_t bytes) {
  job.total_bytes_processed = bytes;
  job.total_bytes_billed = bytes == 0 ? 0 : std::max(10 * kMiB, ceil_to(bytes, kMiB));
}

void set_outcome(Job& job, const Run& run) {
  const Task& task = run.task();
  job.error_reason = task.failure.reason;
  job.error_message = task.failure.message;
  if (job.job_type != "QUERY") return;
  const bool failed = !task.failure.reason.empty();
  const double share_read = task.cache_hit ? 0 : failed ? task.failure.progress : 1;
  set_bytes(job, std::llround(run.query().size.gib * kGiB * task.input * share_read));
  job.cache_hit = task.cache_hit;
  if (!failed && !task.cache_hit) job.query_hash = run.query().hash;
}

}  // namespace

// Each client names its jobs in its own way.
std::string JobViews::new_job_id(const Task& task, Second time) {
  const Labels& labels = task.query->labels;
  if (labels.empty()) return fmt::format("bquxjob_{}_{:x}", random_.hex(8), time * 1000);
  if (task.user == kAirflow) {
    return fmt::format("airflow_{}_{}_{}", labels[0].second, labels[1].second, random_.hex(12));
  }
  std::string uuid = random_.hex(36);
  for (const size_t dash : {8, 13, 18, 23}) uuid[dash] = '-';
  return uuid;
}

void JobViews::set_times(Job& job, const Run& run) {
  const auto within = [&](Second second, int64_t from_ms, int64_t to_ms) {
    return to_micros(second) + (from_ms + random_.below(to_ms - from_ms)) * kMicrosPerMs;
  };
  job.creation_time = within(run.created, 10, 150);
  if (run.started) job.start_time = within(*run.started, 150, 350);
  if (run.ended) job.end_time = within(*run.ended, 500, 990);
}

void JobViews::add(const Run& run) {
  const Query& query = run.query();
  Job job = job_of(run.task());
  set_times(job, run);
  if (run.ended) set_outcome(job, run);

  Script* script = run.submission->is_script ? &scripts_[run.submission] : nullptr;
  if (script != nullptr && run.index == 0) {
    *script = {new_job_id(run.task(), run.created), to_micros(run.created)};
  }
  const std::string job_id = script ? fmt::format("script_job_{}_{}", random_.hex(32), run.index)
                                    : new_job_id(run.task(), run.created);
  const std::string reservation_id = reservation_id_of(run);
  const std::string labels = script ? "" : labels_json(query.labels);
  const std::string tables = run.task().cache_hit ? "" : join(query.reads, ",");
  job.job_id = job_id;
  job.reservation_id = reservation_id;
  job.labels = labels;
  job.referenced_tables = tables;
  job.destination_table = query.writes;
  if (is_reserved(reservation_id)) job.edition = run.reservation->settings_at(run.created).edition;
  if (script != nullptr) job.parent_job_id = script->job_id;

  StagePlan plan;
  if (job.total_bytes_processed > 0 && keeps_plan(run, calendar_.now())) {
    plan = stage_plan(run, *job.total_bytes_processed, *job.start_time, *job.end_time);
  }
  job.job_stages = plan.job_stages;
  job.performance_insights = plan.performance_insights;

  for (Second second = run.created; second < run.started.value_or(calendar_.now()); ++second) {
    const JobSecond waited{second, 0, JobState::pending};
    writer_.add_seconds({job.location, job.project_id, job.job_id}, reservation_id, {&waited, 1});
  }
  write(job, run.seconds);

  if (script == nullptr) return;
  script->bytes += job.total_bytes_processed.value_or(0);
  script->seconds.insert(script->seconds.end(), run.seconds.begin(), run.seconds.end());
  if (run.ended && run.is_last()) {
    add_script(*run.submission, *script, &job);
    scripts_.erase(run.submission);
  } else if (run.ended) {
    script->seconds.back().state = JobState::running;
  }
}

void JobViews::add_unfinished_scripts() {
  for (const auto& [submission, script] : scripts_) add_script(*submission, script, nullptr);
}

void JobViews::add_script(const Submission& submission, const Script& script,
                          const Job* last_child) {
  const Task& first = submission.tasks.front();
  const std::string labels = labels_json(first.query->labels);
  Job job = job_of(first);
  job.job_id = script.job_id;
  job.statement_type = "SCRIPT";
  job.labels = labels;
  job.creation_time = script.creation_time;
  job.start_time = script.creation_time + kMicrosPerMs;
  if (last_child != nullptr) {
    job.end_time = *last_child->end_time + kMicrosPerMs;
    job.error_reason = last_child->error_reason;
    job.error_message = last_child->error_message;
    set_bytes(job, script.bytes);
  }
  write(job, script.seconds);
}

void JobViews::write(Job& job, const std::vector<JobSecond>& seconds) {
  writer_.add_seconds({job.location, job.project_id, job.job_id}, job.reservation_id, seconds);
  int64_t slot_ms = 0;
  for (const JobSecond& second : seconds) slot_ms += second.slot_ms;
  if (slot_ms > 0) job.total_slot_ms = slot_ms;
  job.state = job_state_name(job.end_time     ? JobState::done
                             : job.start_time ? JobState::running
                                              : JobState::pending);
  writer_.add_job(job);
}

}  // namespace slotwise::demo
