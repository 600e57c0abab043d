#include "store/job_flush.h"

#include <fmt/format.h>

#include <algorithm>

#include "store/job_rows.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

// When the job, or its script or children, may have been created as the store has it. A timeline
// without a creation time gives its first second instead.
Window settle_creation(BatchJob& entry) {
  Job& job = entry.job;
  const Second reach = job.creation_time ? kJobLookback : kLongestJob;
  if (!job.creation_time) {
    const Second started = job.start_time ? to_second(*job.start_time) : kForever;
    job.creation_time = to_micros(std::min(entry.first_second, started));
  }
  const Second second = to_second(*job.creation_time);
  const Second last_alive = job.end_time ? to_second(*job.end_time) : entry.seen_until;
  return {second - reach, std::max(second + reach, last_alive + 1)};
}

// When the stored jobs that `where` picks were created.
Window stored_creations(Connection& connection, const std::string& where) {
  Result span = connection.query(
      "SELECT min(creation_time), max(creation_time) FROM job_facts WHERE " + where);
  if (!span.next() || span.is_null(0)) return {};
  return {to_second(span.integer(0)), to_second(span.integer(1)) + 1};
}

// Loads the batch's jobs, their parents, their children and their siblings.
JobExtent load_families(Connection& connection, JobBatch& batch, Window created) {
  const Window stored = stored_creations(connection, times_in("creation_time", created));
  if (stored.empty()) return {};
  std::vector<int64_t> keys;
  for (const BatchJob& entry : batch.jobs()) {
    if (entry.family_created.clip(stored).empty()) continue;
    keys.push_back(entry.key);
    if (const auto parent_key = entry.parent_key()) keys.push_back(*parent_key);
  }
  // The keys alone are scanned first, so that the wide rows are read only where some match.
  const std::string related =
      fmt::format(" AND (job_key {0} OR parent_key {0})", among_keys(connection, keys));
  const Window found = stored_creations(connection, times_in("creation_time", stored) + related);
  if (found.empty()) return {};
  return load_stored_jobs(connection, batch, times_in("creation_time", found) + related);
}

void link_families(JobBatch& batch) {
  for (BatchJob& child : batch.jobs()) {
    const auto parent_key = child.parent_key();
    BatchJob* parent = parent_key ? batch.find(*parent_key) : nullptr;
    if (parent == nullptr) continue;
    parent->has_children = true;
    parent->has_failed_child |= !child.job.error_reason.empty();
    const std::string_view labels = parent->job.labels;
    child.script_labels = labels.empty() ? parent->script_labels : labels;
  }
}

FactsRow derive_facts(const BatchJob& entry, const UseRows& use) {
  FactsRow facts{entry.key, entry.parent_key(), entry.job};
  Job& job = facts.job;
  DerivedFacts& derived = facts.derived;
  if (!job.listed) job.total_slot_ms = use.slot_ms();
  derived.labels_inherited = job.labels.empty() && !entry.script_labels.empty();
  if (derived.labels_inherited) job.labels = entry.script_labels;
  derived.is_script =
      job.statement_type.empty() ? entry.has_children : job.statement_type == "SCRIPT";
  derived.counted = !derived.is_script || (!job.error_reason.empty() && !entry.has_failed_child);
  if (job.state == "PENDING" || job.state == "RUNNING") {
    derived.seen_until = std::max(to_micros(entry.seen_until), *job.creation_time);
  }
  derived.use = use.window();
  return facts;
}

}  // namespace

// A job that the store has keeps each of its two kinds of rows unless they differ.
struct JobFlush::Rewrite {
  BatchJob* entry;
  Micros created;
  bool facts = true;
  bool use = true;
};

JobFlush::JobFlush(const FlushContext& context)
    : context_(context),
      facts_table_(context.connection, "job_facts", Appender::kInBackground),
      use_table_(context.connection, "job_use", Appender::kInBackground) {}

std::vector<JobFlush::Rewrite> JobFlush::find_changes(JobBatch& batch) {
  std::vector<Rewrite> rewrites;
  RowCounts& counts = context_.summary[ViewId::jobs];
  for (BatchJob& entry : batch.jobs()) {
    Rewrite rewrite{&entry, *entry.job.creation_time};
    if (entry.stored) compare_with_stored(rewrite);
    if (rewrite.facts || rewrite.use) rewrites.push_back(rewrite);
    if (entry.listings == 0) continue;
    ++(!entry.stored || !entry.stored->listed ? counts.added
       : rewrite.facts                        ? counts.updated
                                              : counts.known);
    counts.known += entry.listings - 1;
  }
  std::ranges::stable_sort(rewrites, {}, &Rewrite::created);
  return rewrites;
}

void JobFlush::delete_outdated(const std::vector<Rewrite>& rewrites, const JobExtent& extent) {
  std::vector<int64_t> facts_keys;
  std::vector<int64_t> use_keys;
  for (const Rewrite& rewrite : rewrites) {
    const BatchJob& entry = *rewrite.entry;
    if (!entry.stored) continue;
    if (rewrite.facts) facts_keys.push_back(entry.key);
    if (rewrite.use) {
      use_keys.push_back(entry.key);
      touch(entry.stored->use_window);
    }
  }
  Connection& connection = context_.connection;
  delete_jobs(connection, "job_facts", facts_keys, times_in("creation_time", extent.created));
  delete_jobs(connection, "job_use", use_keys, seconds_in("period", extent.use));
}

void JobFlush::append(const std::vector<Rewrite>& rewrites) {
  RowCounts counted_before;
  for (const Rewrite& rewrite : rewrites) {
    const BatchJob& entry = *rewrite.entry;
    use_.build(entry, context_.now, entry.stored ? counted_before : timeline_counts_);
    const FactsRow facts = derive_facts(entry, use_);
    if (rewrite.facts) write_facts_row(facts_table_, facts);
    if (rewrite.use) {
      write_use_rows(use_table_, facts, use_);
      touch(use_.window());
    }
  }
  facts_table_.send();
  use_table_.send();
}

void JobFlush::compare_with_stored(Rewrite& rewrite) {
  const BatchJob& entry = *rewrite.entry;
  use_.build(entry, context_.now, timeline_counts_);
  const FactsRow facts = derive_facts(entry, use_);
  RowHash facts_hash;
  write_facts_row(facts_hash, facts);
  rewrite.facts = facts_hash.value() != entry.stored->facts;
  RowHash use_hash;
  write_use_rows(use_hash, facts, use_);
  rewrite.use = use_hash.value() != entry.stored->use;
}

void JobFlush::touch(Window window) {
  if (window.empty()) return;
  const Window hours = window.outer(kHour);
  if (std::exchange(last_touched_, hours) != hours) context_.touched.add(hours);
}

void JobFlush::wait() {
  facts_table_.wait();
  use_table_.wait();
}

Window JobFlush::add(JobBatch& batch) {
  Window created{kForever, 0};
  for (BatchJob& entry : batch.jobs()) {
    entry.family_created = settle_creation(entry);
    widen(created, entry.family_created);
  }
  wait();
  const JobExtent extent = load_families(context_.connection, batch, created);
  link_families(batch);
  const std::vector<Rewrite> rewrites = find_changes(batch);
  delete_outdated(rewrites, extent);
  append(rewrites);
  return created;
}

}  // namespace slotwise::store
