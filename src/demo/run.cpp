#include "demo/run.h"

#include "sim/autoscaler.h"

namespace slotwise::demo {
namespace {

// Each step's share of the work, and its slots against the query's mean.
constexpr std::array<double, kSteps> kWorkShare{0.45, 0.33, 0.2, 0.02};
constexpr std::array<double, kSteps> kWidth{1.35, 1.1, 0.75, 0.2};
constexpr int64_t kSpillSlowdown = 8;
constexpr int64_t kStragglerSlots = 2;
constexpr double kStragglerTime = 3;  // against the query's usual time

}  // namespace

Run::Run(const Submission& from, size_t position, const Reservation* assigned, Second now,
         uint64_t seed)
    : submission(&from), index(position), reservation(assigned), created(now), random_(seed) {
  if (task().cache_hit) return;
  const Size& size = query().size;
  const double work_ms = size.slots * size.seconds * task().input * sim::kMsPerSlot;
  for (size_t step = 0; step < kSteps; ++step) {
    phases[step] = {size.slots * kWidth[step], std::lround(work_ms * kWorkShare[step])};
  }
  Phase& join = phases[kJoin];
  if (task().trouble == Trouble::spill) join.work_ms *= kSpillSlowdown;
  if (task().trouble == Trouble::skew) {
    join.straggler_ms = kStragglerTime * size.seconds * kStragglerSlots * sim::kMsPerSlot;
    join.work_ms += join.straggler_ms;
  }
  for (const Phase& phase : phases) left_ms_ += phase.work_ms;
  if (!task().failure.reason.empty()) left_ms_ *= task().failure.progress;
  seconds.reserve(size.seconds * 1.2);
}

bool Run::is_last() const {
  return index + 1 == submission->tasks.size() ||
         (submission->is_script && !task().failure.reason.empty());
}

int64_t Run::wanted_ms() {
  const Phase& phase = phases[step_];
  const int64_t left_ms = phase.work_ms - phase.done_ms;
  if (left_ms <= phase.straggler_ms) return std::min(left_ms, kStragglerSlots * sim::kMsPerSlot);
  // Use swells and ebbs over some seconds, rather than jumping about.
  swell_ += 0.1 * (1 - swell_) + random_.between(-0.06, 0.06);
  const auto wanted = static_cast<int64_t>(phase.slots * swell_ * sim::kMsPerSlot);
  return std::min({wanted, left_ms - phase.straggler_ms, left_ms_});
}

void Run::advance(Second now, int64_t wanted, int64_t granted) {
  Phase& phase = phases[step_];
  phase.window = {phase.window.empty() ? now : phase.window.from, now + 1};
  phase.done_ms += granted;
  if (granted < wanted) ++phase.starved_seconds;
  if (phase.done_ms == phase.work_ms) ++step_;
  left_ms_ -= granted;
  if (!needs_slots()) ended = now;
  seconds.push_back({now, granted, ended ? JobState::done : JobState::running,
                     (wanted - granted) / sim::kMsPerSlot});
}

}  // namespace slotwise::demo
