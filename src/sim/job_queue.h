#pragma once

#include <cstdint>
#include <vector>

#include "sim/delays.h"
#include "sim/fair_share.h"
#include "sim/load.h"
#include "sim/slot_pool.h"

namespace slotwise::sim {

// Follows a reservation's jobs from the moment that one gets less than it used until all late
// jobs have ended. A job that gets part of what it wants advances that far along its recorded use.
//
// When so much piles up that following each job would take too long, the late work becomes one
// backlog: it is still all served, but the jobs' delays are unknown.
class JobQueue {
 public:
  // With `impatient`, it also stops following jobs as soon as one is far too late.
  JobQueue(const Load& load, bool impatient);

  // While this is false, the recorded demand is what the reservation wants.
  bool is_behind() const { return late_runners_ > 0 || backlog_ms_ > 0; }

  bool follows_jobs() const { return steps_left_ > 0; }

  // Sets what the claim wants in this second. Follow it with serve().
  void want(Second now, Claim& claim);
  void serve(Second now, const Claim& claim);

  int64_t unserved_ms(Second now) const;  // of the work recorded before `now`
  Delays delays() const;

 private:
  struct Runner {
    const Job* job = nullptr;
    const int32_t* use_ms = nullptr;
    int32_t delay_seconds = 0;
    // How far it is into the recorded second that it has reached.
    int32_t done_ms = 0;
    double done_share = 0;

    Second reached(Second now) const { return now - job->start - delay_seconds; }
    void advance(Second now, const Share& share);
  };

  void admit(Second now);
  void retire(Second now);

  const Load* load_;
  bool impatient_;
  size_t next_job_ = 0;
  std::vector<Runner> runners_;  // by project
  std::vector<Share> shares_;    // one for each runner
  FairScheduler scheduler_;
  int64_t late_runners_ = 0;
  std::vector<LateJob> late_jobs_;
  int64_t steps_left_;
  int64_t backlog_ms_ = 0;
};

}  // namespace slotwise::sim
