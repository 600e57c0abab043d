#include "store/batch_job.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace slotwise::store {

// Part of the store's format. Only jobs created within days of each other are ever compared.
int64_t job_key(const JobRef& job) {
  uint64_t key = 0;
  for (const std::string_view part : {job.location, job.project_id, job.job_id}) {
    key = XXH3_64bits_withSeed(part.data(), part.size(), key);
  }
  return static_cast<int64_t>(key);
}

std::optional<int64_t> BatchJob::parent_key() const {
  if (job.parent_job_id.empty() || job.parent_job_id == job.job_id) return std::nullopt;
  return job_key({job.location, job.project_id, job.parent_job_id});
}

}  // namespace slotwise::store
