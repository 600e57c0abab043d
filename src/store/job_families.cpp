#include "store/job_families.h"

#include <fmt/format.h>

#include <algorithm>

#include "store/sql.h"

namespace slotwise::store {

Window family_created(const JobBatch::Entry& entry) {
  const JobOutline& job = entry.outline;
  const Second reach = job.created != kForever ? kJobLookback : kLongestJob;
  const Second last_alive = job.ended != 0 ? job.ended : entry.source_end;
  return {job.creation() - reach, std::max(job.creation() + reach, last_alive + 1)};
}

void link_families(JobBatch& batch) {
  for (JobBatch::Entry& entry : batch.entries()) {
    if (!entry.outline.has_parent) continue;
    const BatchJob& child = batch.peek(entry);
    entry.parent_key = child.parent_key();
    JobBatch::Entry* parent = entry.parent_key ? batch.find(*entry.parent_key) : nullptr;
    if (parent == nullptr) continue;
    parent->family.has_children = true;
    parent->family.has_failed_child |= !child.job.error_reason.empty();
    const std::string_view labels = batch.peek(*parent).job.labels;
    entry.family.script_labels = labels.empty() ? parent->family.script_labels : labels;
  }
}

std::vector<int64_t> keys_to_load(JobBatch& batch, const KnownKeys& known) {
  std::vector<int64_t> keys;
  for (const JobBatch::Entry& entry : batch.entries()) {
    // Its family was loaded with the batch before, and nothing new is told of it.
    if (batch.is_as_postponed(entry)) continue;
    const Window created = family_created(entry);
    if (known.may_be_stored(entry.key, created)) keys.push_back(entry.key);
    if (!entry.parent_key || !known.may_be_stored(*entry.parent_key, created)) continue;
    const JobBatch::Entry* parent = batch.find(*entry.parent_key);
    if (parent == nullptr || !batch.is_as_postponed(*parent)) keys.push_back(*entry.parent_key);
  }
  return keys;
}

JobExtent load_families(Connection& connection, JobBatch& batch, const std::vector<int64_t>& keys,
                        Window created) {
  // The keys alone are scanned first, so that the wide rows are read only where some match.
  const std::string related =
      fmt::format(" AND (job_key {0} OR parent_key {0})", among_keys(connection, keys));
  const Window found = stored_creations(connection, times_in("creation_time", created) + related);
  if (found.empty()) return {};
  return load_stored_jobs(connection, batch, times_in("creation_time", found) + related);
}

}  // namespace slotwise::store
