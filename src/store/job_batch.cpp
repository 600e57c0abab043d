#include "store/job_batch.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "model/job_merge.h"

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
  // A timeline's rows mostly continue the job of the row before.
  if (last_ != nullptr && last_->job.job_id == job.job_id &&
      last_->job.project_id == job.project_id && last_->job.location == job.location) {
    return *last_;
  }
  const auto [place, added] = by_key_.try_emplace(job_key(job));
  if (added) {
    place->second = &jobs_.emplace_back(place->first, Job{.location = keep(job.location),
                                                          .project_id = keep(job.project_id),
                                                          .job_id = copy(job.job_id),
                                                          .listed = false});
    bytes_ += sizeof(BatchJob) + sizeof(SecondRun);
  }
  last_ = place->second;
  return *last_;
}

void JobBatch::add_sighting(BatchJob& entry, const Job& job, bool is_older) {
  Job merged = is_older ? merge_sightings(job, entry.job) : merge_sightings(entry.job, job);
  merged.location = entry.job.location;
  static const std::span<const Field> fields = view(ViewId::jobs).fields;
  for (const Field& field : fields) {
    if (field.job_text == nullptr) continue;
    std::string_view& text = merged.*field.job_text;
    const std::string_view kept = entry.job.*field.job_text;
    if (text.data() != kept.data()) text = text == kept ? kept : keep(text);
  }
  entry.job = merged;
}

void JobBatch::add_second(BatchJob& entry, std::string_view reservation_id, const JobSecond& second,
                          bool stored) {
  auto run = std::ranges::find_if(entry.runs, [&](const SecondRun& candidate) {
    return candidate.stored == stored && candidate.reservation_id == reservation_id;
  });
  if (run == entry.runs.end()) {
    run = entry.runs.emplace(run, keep(reservation_id), JobSecondsPacker(), stored);
  }
  run->packer.add(second);
  entry.first_second = std::min(entry.first_second, second.second);
  constexpr size_t kBytesPerSecond = 6;  // with the slack of a growing string
  bytes_ += kBytesPerSecond;
}

std::string_view JobBatch::copy(std::string_view text) {
  auto* bytes = static_cast<char*>(texts_.allocate(text.size() + 1, 1));
  bytes_ += text.copy(bytes, text.size());
  return {bytes, text.size()};
}

std::string_view JobBatch::keep(std::string_view text) {
  if (text.empty()) return {};
  const auto found = shared_texts_.find(text);
  return found != shared_texts_.end() ? *found : *shared_texts_.insert(copy(text)).first;
}

}  // namespace slotwise::store
