#include "store/job_spool.h"

#include <ranges>

namespace slotwise::store {
namespace {

// Few runs stay in the processor's cache, but a shuffled timeline needs many to make them long.
bool should_close(size_t runs, size_t seconds) {
  return runs >= 1'000'000 || seconds >= 16 * std::max<size_t>(runs, 4096);
}

constexpr size_t kMostReusedBytes = 4096;

}  // namespace

void JobSpool::add(const SpoolRecord& record, Second created) {
  record_.clear();
  record.write(record_);

  piles_.add(created, record_.bytes(), record_.bytes().size() + sizeof(JobBatch::Entry));
}

void JobSpool::add_job(const Job& job) {
  const JobRef name{job.location, job.project_id, job.job_id};
  std::optional<Second> created = job.creation_time.transform(to_second);
  if (last_run_ != nullptr && last_run_->is_of(name)) {
    created = last_run_->created = created.value_or(last_run_->first_second);
    // The later rows of a job that has ended only repeat this one.
    if (job.end_time) last_run_->described_in_state = JobState::done;
  }
  fields_.clear();
  pack_fields(fields_, job);
  add({job.listed ? SpoolRecord::kListedJob : SpoolRecord::kUnlistedJob,
       source_ends_.size(),
       JobOutline::of(job, created.value()),
       name,
       {},
       fields_.bytes()},
      *created);
}

[[gnu::flatten]] bool JobSpool::add_seconds(const JobRef& job, std::string_view reservation_id,
                                            std::span<const JobSecond> seconds) {
  if (seconds.empty()) return false;
  if (should_close(open_.size(), open_seconds_)) close_runs();
  if (last_run_ == nullptr || !last_run_->is_of(job) ||
      last_run_->reservation_id != reservation_id) {
    last_run_ = &open_run(job, reservation_id);
  }
  OpenRun& run = *last_run_;
  JobState state = JobState::unknown;
  run.seconds.add(seconds);
  for (const JobSecond& second : seconds) {
    run.first_second = std::min(run.first_second, second.second);
    state = std::max(state, second.state);
  }
  open_seconds_ += seconds.size();
  // The caller refuses a second that its job's description puts out of reach.
  const bool is_far = run.created && std::abs(seconds.front().second - *run.created) > kLongestJob;
  if (run.described_in_state >= state && !is_far) return false;
  run.described_in_state = state;
  return true;
}

JobSpool::OpenRun& JobSpool::open_run(const JobRef& job, std::string_view reservation_id) {
  const uint64_t key =
      job_key(job) ^ ankerl::unordered_dense::hash<std::string_view>()(reservation_id);
  const auto [place, added] = open_.try_emplace(key, open_.size());
  if (place->second == runs_.size()) runs_.emplace_back();
  OpenRun& run = runs_[place->second];
  if (!added) return run;
  run.location = job.location;
  run.project_id = job.project_id;
  run.job_id = job.job_id;
  run.reservation_id = reservation_id;
  run.seconds.restart();
  run.first_second = kForever;
  run.created.reset();
  run.described_in_state.reset();
  return run;
}

void JobSpool::close_runs() {
  for (OpenRun& run : runs_ | std::views::take(open_.size())) {
    add({SpoolRecord::kSeconds,
         source_ends_.size(),
         {run.first_second},
         {run.location, run.project_id, run.job_id},
         run.reservation_id,
         run.seconds.bytes()},
        run.created.value_or(run.first_second));
    // Or every run would come to hold as much memory as the longest.
    if (run.seconds.bytes().size() > kMostReusedBytes) run = {};
  }
  open_.clear();
  last_run_ = nullptr;
  open_seconds_ = 0;
}

void JobSpool::end_source(Second time) {
  close_runs();
  runs_.clear();
  source_ends_.push_back(time);
}

bool JobSpool::fill(JobBatch& batch, BatchSize size) {
  piles_.take(batch.restart(), size == kSmall ? 1.0 / 32 : 1.0 / 2);
  batch.load(source_ends_);
  return !batch.entries().empty();
}

}  // namespace slotwise::store
