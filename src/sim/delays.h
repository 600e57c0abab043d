#pragma once

#include <cstdint>
#include <vector>

#include "sim/load.h"

namespace slotwise::sim {

struct LateJob {
  uint32_t job = 0;  // its place in the load
  int32_t delay_seconds = 0;
};

// No job may take over twice its time plus a minute, whatever the limit.
constexpr bool is_far_too_late(const Job& job, Second delay_seconds) {
  return delay_seconds > job.seconds + kMinute;
}

// How much later than recorded the jobs of one reservation end.
struct Delays {
  static constexpr size_t kSlowestKept = 10;

  // False if work piled up so far that jobs were not followed to their ends.
  bool known = true;
  Second p95_seconds = 0;
  Second max_seconds = 0;
  int64_t delayed_jobs = 0;
  bool counts_minutes = false;  // of demand with no stored jobs, as if each were one
  // 95% of jobs, by count and by slot time, take at most this share longer, or one second.
  double slowdown = 0;
  bool far_too_late = false;
  std::vector<LateJob> slowest;  // the longest delay first

  static Delays of(const Load& load, std::vector<LateJob> late_jobs);
  // `limit` is a slowdown; 0 allows no delay at all.
  bool within(double limit) const {
    return known && !far_too_late && (limit > 0 ? slowdown <= limit : delayed_jobs == 0);
  }
};

}  // namespace slotwise::sim
