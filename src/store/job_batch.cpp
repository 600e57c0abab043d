#include "store/job_batch.h"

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

BatchJob* JobBatch::find(int64_t key) {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : found->second;
}

BatchJob& JobBatch::find_or_add(const JobRef& job) {
  const auto [place, added] = by_key_.try_emplace(job_key(job));
  if (added) {
    const Job named{.location = job.location,
                    .project_id = job.project_id,
                    .job_id = job.job_id,
                    .listed = false};
    place->second = &jobs_.emplace_back(place->first, named, std::pmr::vector<SecondRun>(&memory_));
  }
  return *place->second;
}

std::string_view JobBatch::keep(std::string_view text) {
  if (text.empty()) return {};
  auto* const copy = static_cast<char*>(memory_.allocate(text.size(), 1));
  return {copy, text.copy(copy, text.size())};
}

void JobBatch::keep_texts(Job& job) {
  job.location = keep(job.location);
  for (const Field& field : view(ViewId::jobs).fields) {
    if (field.job_text != nullptr) job.*field.job_text = keep(job.*field.job_text);
  }
}

void JobBatch::clear() {
  jobs_.clear();
  by_key_.clear();
  memory_.release();
}

}  // namespace slotwise::store
