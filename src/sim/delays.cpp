#include "sim/delays.h"

#include <algorithm>
#include <functional>

namespace slotwise::sim {
namespace {

constexpr int64_t kOneInTwenty = 20;  // the 5% that a 95th percentile leaves out

double slowdown_p95(const Load& load, const std::vector<LateJob>& late_jobs) {
  std::vector<std::pair<double, int64_t>> slowed;  // slowdown and slot time
  for (const LateJob& late : late_jobs) {
    const Job& job = load.jobs()[late.job];
    if (late.delay_seconds <= 1) continue;
    slowed.emplace_back(late.delay_seconds / static_cast<double>(job.seconds), job.slot_ms);
  }
  std::ranges::sort(slowed, std::greater());
  int64_t spare_jobs = std::ssize(load.jobs()) / kOneInTwenty;
  int64_t spare_ms = load.demand().total_ms() / kOneInTwenty;
  for (const auto& [slowdown, slot_ms] : slowed) {
    --spare_jobs;
    spare_ms -= slot_ms;
    if (spare_jobs < 0 || spare_ms < 0) return slowdown;
  }
  return 0;
}

}  // namespace

Delays Delays::of(const Load& load, std::vector<LateJob> late_jobs) {
  Delays delays;
  if (late_jobs.empty()) return delays;
  std::ranges::sort(late_jobs, {},
                    [](const LateJob& late) { return std::pair(-late.delay_seconds, late.job); });
  const size_t p95_rank = load.jobs().size() / kOneInTwenty;  // from the longest
  if (p95_rank < late_jobs.size()) delays.p95_seconds = late_jobs[p95_rank].delay_seconds;
  delays.max_seconds = late_jobs.front().delay_seconds;
  delays.delayed_jobs = std::ssize(late_jobs);
  delays.counts_minutes = std::ranges::any_of(late_jobs, [&](const LateJob& late) {
    return load.jobs()[late.job].project == Job::kAnonymous;
  });
  delays.slowdown = slowdown_p95(load, late_jobs);
  delays.far_too_late = std::ranges::any_of(late_jobs, [&](const LateJob& late) {
    return is_far_too_late(load.jobs()[late.job], late.delay_seconds);
  });
  for (const LateJob& late : late_jobs) {
    if (delays.slowest.size() == kSlowestKept) break;
    if (load.jobs()[late.job].project != Job::kAnonymous) delays.slowest.push_back(late);
  }
  return delays;
}

}  // namespace slotwise::sim
