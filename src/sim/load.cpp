#include "sim/load.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace slotwise::sim {

void Load::add_job(int64_t key, uint32_t project, Second start, std::span<const int32_t> use_ms) {
  const int64_t slot_ms = std::accumulate(use_ms.begin(), use_ms.end(), int64_t{0});
  if (slot_ms == 0) return;
  jobs_.push_back({key, project, start, std::ssize(use_ms), slot_ms, use_ms_.size()});
  use_ms_.insert(use_ms_.end(), use_ms.begin(), use_ms.end());
  for (const int32_t ms : use_ms) demand_.add(start++, ms);
}

void Load::copy_job(const Load& from, const Job& job, double factor) {
  std::vector<int32_t> use_ms(job.seconds);
  std::ranges::transform(from.use_ms(job), use_ms.begin(), [&](int32_t ms) {
    return static_cast<int32_t>(std::min<double>(ms * factor + 0.5, INT32_MAX));
  });
  add_job(job.key, job.project, job.start, use_ms);
}

void Load::finish() {
  std::ranges::sort(jobs_, {}, [](const Job& job) { return std::tie(job.start, job.key); });
  demand_.sort();
  std::vector<Second> counted_until;  // by project
  for (const Job& job : jobs_) {
    if (job.project >= counted_until.size()) counted_until.resize(job.project + 1);
    Second& second = counted_until[job.project];
    for (second = std::max(second, job.start); second < job.end(); ++second) {
      demand_.count_project(second);
    }
  }
  use_ms_.shrink_to_fit();
}

Load Load::scaled(double factor) const {
  Load load(demand_.window());
  for (const Job& job : jobs_) load.copy_job(*this, job, factor);
  load.finish();
  return load;
}

}  // namespace slotwise::sim
