#include "store/job_families.h"

#include <fmt/format.h>

#include <algorithm>

#include "store/sql.h"

namespace slotwise::store {

namespace {

using KeySet = ankerl::unordered_dense::set<int64_t>;

// Those of the nearest script above the job that has any.
std::string_view script_labels(JobBatch& batch, const JobBatch::Entry& job) {
  constexpr int kDeepestNesting = 50;  // a file may hold a loop
  const JobBatch::Entry* top = &job;
  for (int depth = 0; depth < kDeepestNesting && batch.parent_of(*top) != nullptr; ++depth) {
    top = batch.parent_of(*top);
    if (const std::string_view labels = batch.peek(*top).job.labels; !labels.empty()) return labels;
  }
  return top->family.script_labels;
}

// The loaded scripts within scripts whose children were not asked for.
std::vector<int64_t> unasked_scripts(JobBatch& batch, const KeySet& asked) {
  std::vector<int64_t> keys;
  for (const JobBatch::Entry& entry : batch.entries()) {
    const bool is_nested = entry.outline.has_parent && entry.family.has_children;
    if (is_nested && entry.stored() != nullptr && !asked.contains(entry.key))
      keys.push_back(entry.key);
  }
  return keys;
}

}  // namespace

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
    if (JobBatch::Entry* parent = batch.parent_of(entry)) {
      parent->family.has_children = true;
      parent->family.has_failed_child |= !child.job.error_reason.empty();
    }
  }
  for (JobBatch::Entry& entry : batch.entries()) {
    if (entry.parent_key) entry.family.script_labels = script_labels(batch, entry);
  }
}

std::vector<int64_t> keys_to_load(JobBatch& batch, const KnownKeys& known, Window& created) {
  std::vector<int64_t> keys;
  const auto want = [&](int64_t key, Window near) {
    const Window found = known.may_be_stored(key, near);
    if (!found.empty()) keys.push_back(key);
    widen(created, found);
  };
  for (const JobBatch::Entry& entry : batch.entries()) {
    // Its family was loaded with the batch before, and nothing new is told of it.
    if (batch.is_as_postponed(entry)) continue;
    want(entry.key, family_created(entry));
    if (!entry.parent_key) continue;
    const JobBatch::Entry* parent = batch.parent_of(entry);
    if (parent == nullptr || !batch.is_as_postponed(*parent))
      want(*entry.parent_key, family_created(entry));
  }
  return keys;
}

JobExtent load_families(Connection& connection, JobBatch& batch, std::vector<int64_t> keys,
                        Window created) {
  JobExtent extent;
  for (KeySet asked; !keys.empty(); keys = unasked_scripts(batch, asked)) {
    // The keys alone are scanned first, so that the wide rows are read only where some match.
    const std::string related =
        fmt::format(" AND (job_key {0} OR parent_key {0})", among_keys(connection, keys));
    const Window found = stored_creations(connection, times_in("creation_time", created) + related);
    if (found.empty()) break;
    load_stored_jobs(connection, batch, times_in("creation_time", found) + related, extent);
    asked.insert(keys.begin(), keys.end());
  }
  return extent;
}

}  // namespace slotwise::store
