#include "sim/job_queue.h"

#include <algorithm>

namespace slotwise::sim {
namespace {

// Jobs are followed for at most this many job-seconds.
int64_t step_budget(const Load& load) { return 30'000'000 + 20 * load.job_seconds(); }

}  // namespace

JobQueue::JobQueue(const Load& load, bool impatient)
    : load_(&load), impatient_(impatient), steps_left_(step_budget(load)) {}

void JobQueue::admit(Second now) {
  const std::vector<Job>& jobs = load_->jobs();
  for (; next_job_ < jobs.size() && jobs[next_job_].start <= now; ++next_job_) {
    const Job& job = jobs[next_job_];
    if (job.end() <= now) continue;
    const auto place = std::ranges::upper_bound(
        runners_, job.project, {}, [](const Runner& runner) { return runner.job->project; });
    runners_.insert(place, {&job, load_->use_ms(job).data()});
  }
}

void JobQueue::retire(Second now) {
  std::erase_if(runners_, [&](const Runner& runner) {
    if (runner.reached(now) < runner.job->seconds) return false;
    if (runner.delay_seconds > 0) {
      late_jobs_.push_back(
          {static_cast<uint32_t>(runner.job - load_->jobs().data()), runner.delay_seconds});
      --late_runners_;
    }
    return true;
  });
}

void JobQueue::want(Second now, Claim& claim) {
  if (!follows_jobs()) {
    claim.wanted_ms = backlog_ms_ + load_->demand().slot_ms(now);
    return;
  }
  if (!is_behind()) retire(now);
  admit(now);
  claim.wanted_ms = claim.projects = 0;
  shares_.resize(runners_.size());
  for (size_t i = 0; i < runners_.size(); ++i) {
    const Runner& runner = runners_[i];
    const Second reached = runner.reached(now);
    const int32_t next_ms = reached + 1 < runner.job->seconds ? runner.use_ms[reached + 1] : 0;
    shares_[i].group = runner.job->project;
    shares_[i].wanted = shares_[i].granted =
        runner.use_ms[reached] - runner.done_ms + static_cast<int64_t>(next_ms * runner.done_share);
    claim.wanted_ms += shares_[i].wanted;
    if (i == 0 || shares_[i - 1].group != shares_[i].group) ++claim.projects;
  }
}

void JobQueue::Runner::advance(Second now, const Share& share) {
  Second second = reached(now);
  int64_t done = done_ms + share.granted;
  if (done >= use_ms[second]) {
    done -= use_ms[second++];
  } else {
    ++delay_seconds;
  }
  done_ms = static_cast<int32_t>(done);
  if (share.granted < share.wanted) done_share = static_cast<double>(done) / use_ms[second];
}

void JobQueue::serve(Second now, const Claim& claim) {
  if (!follows_jobs()) {
    backlog_ms_ = claim.wanted_ms - claim.served_ms;
    return;
  }
  if (claim.served_ms < claim.wanted_ms) scheduler_.share(claim.served_ms, shares_);
  steps_left_ -= std::ssize(runners_);
  late_runners_ = 0;
  for (size_t i = 0; i < runners_.size(); ++i) {
    Runner& runner = runners_[i];
    runner.advance(now, shares_[i]);
    if (runner.delay_seconds > 0) ++late_runners_;
    if (impatient_ && is_far_too_late(*runner.job, runner.delay_seconds)) steps_left_ = 0;
  }
  retire(now + 1);
  if (follows_jobs()) return;
  backlog_ms_ = unserved_ms(now + 1);
  runners_.clear();
  late_runners_ = 0;
}

int64_t JobQueue::unserved_ms(Second now) const {
  int64_t slot_ms = backlog_ms_;
  for (const Runner& runner : runners_) {
    const Second due = std::min(now - runner.job->start, runner.job->seconds);
    for (Second second = runner.reached(now); second < due; ++second) {
      slot_ms += runner.use_ms[second];
    }
    slot_ms -= runner.done_ms;
  }
  return slot_ms;
}

Delays JobQueue::delays() const {
  if (!follows_jobs() || is_behind()) return {.known = false};
  return Delays::of(*load_, late_jobs_);
}

}  // namespace slotwise::sim
