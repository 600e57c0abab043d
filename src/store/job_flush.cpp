#include "store/job_flush.h"

#include <fmt/format.h>

#include <algorithm>

#include "store/sql.h"

namespace slotwise::store {
namespace {

// When the job, or its script or children, may have been created as the store has it.
Window family_created(const JobBatch::Entry& entry) {
  const JobOutline& job = entry.outline;
  const Second reach = job.created != kForever ? kJobLookback : kLongestJob;
  const Second last_alive = job.ended != 0 ? job.ended : entry.source_end;
  return {job.creation() - reach, std::max(job.creation() + reach, last_alive + 1)};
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
  for (const JobBatch::Entry& entry : batch.entries()) {
    if (family_created(entry).clip(stored).empty()) continue;
    keys.push_back(entry.key);
    if (!entry.outline.has_parent) continue;
    if (const auto parent_key = batch.peek(entry).parent_key()) keys.push_back(*parent_key);
  }
  // The keys alone are scanned first, so that the wide rows are read only where some match.
  const std::string related =
      fmt::format(" AND (job_key {0} OR parent_key {0})", among_keys(connection, keys));
  const Window found = stored_creations(connection, times_in("creation_time", stored) + related);
  if (found.empty()) return {};
  return load_stored_jobs(connection, batch, times_in("creation_time", found) + related);
}

void link_families(JobBatch& batch) {
  for (JobBatch::Entry& entry : batch.entries()) {
    if (!entry.outline.has_parent) continue;
    BatchJob& child = batch.open(entry);
    const auto parent_key = child.parent_key();
    BatchJob* parent = parent_key ? batch.open(*parent_key) : nullptr;
    if (parent == nullptr) continue;
    parent->has_children = true;
    parent->has_failed_child |= !child.job.error_reason.empty();
    const std::string_view labels = parent->job.labels;
    child.script_labels = labels.empty() ? parent->script_labels : labels;
  }
}

}  // namespace

// Which of a job's rows differ from those in the store.
struct JobFlush::Rewrite {
  const JobBatch::Entry* entry;
  Second created;
  bool facts = true;
  bool use = true;
};

JobFlush::JobFlush(const FlushContext& context)
    : context_(context),
      facts_table_(context.connection, "job_facts", Appender::kInBackground),
      later_use_table_(context.connection, "later_use", Appender::kInBackground),
      rollups_(context.connection, context.touched) {}

// Leaves the job's rows of use in `use_`, and completes `job`, which is the entry's or a copy.
JobFacts JobFlush::derive_facts(const BatchJob& entry, Job& job, RowCounts& timeline_counts) {
  use_.build(entry, context_.now, timeline_counts);
  JobFacts facts{entry.key, entry.parent_key()};
  if (!job.listed) job.total_slot_ms = use_.slot_ms();
  facts.labels_inherited = job.labels.empty() && !entry.script_labels.empty();
  if (facts.labels_inherited) job.labels = entry.script_labels;
  facts.is_script =
      job.statement_type.empty() ? entry.has_children : job.statement_type == "SCRIPT";
  facts.counted = !facts.is_script || (!job.error_reason.empty() && !entry.has_failed_child);
  if (job.state == "PENDING" || job.state == "RUNNING") {
    facts.seen_until = std::max(to_micros(entry.seen_until), *job.creation_time);
  }
  // Near the others even if it is empty, or no reader could skip the job's part of the table.
  const Second created = floor_to(to_second(*job.creation_time), kQuarterHour);
  facts.use = use_.rows().empty() ? Window{created, created} : use_.window();
  return facts;
}

std::vector<JobFlush::Rewrite> JobFlush::find_changes(JobBatch& batch) {
  std::vector<Rewrite> rewrites;
  RowCounts& counts = context_.summary[ViewId::jobs];
  for (const JobBatch::Entry& entry : batch.entries()) {
    Rewrite rewrite{&entry, entry.outline.creation()};
    const StoredRows* stored = entry.stored();
    if (stored != nullptr) compare_with_stored(rewrite);
    if (rewrite.facts || rewrite.use) rewrites.push_back(rewrite);
    if (entry.listings == 0) continue;
    ++(stored == nullptr || !stored->listed ? counts.added
       : rewrite.facts                      ? counts.updated
                                            : counts.known);
    counts.known += entry.listings - 1;
  }
  if (!std::ranges::is_sorted(rewrites, {}, &Rewrite::created))
    std::ranges::stable_sort(rewrites, {}, &Rewrite::created);
  return rewrites;
}

void JobFlush::delete_outdated(const std::vector<Rewrite>& rewrites, const JobExtent& extent) {
  std::vector<int64_t> keys;
  for (const Rewrite& rewrite : rewrites) {
    const StoredRows* stored = rewrite.entry->stored();
    if (stored == nullptr) continue;
    keys.push_back(rewrite.entry->key);
    if (rewrite.use) rollups_.remove(stored->counted_use);
  }
  delete_jobs(context_.connection, keys, extent);
}

void JobFlush::append(BatchJob& entry, bool has_new_use) {
  Job& job = entry.job;
  RowCounts counted_before;
  const JobFacts facts = derive_facts(entry, job, entry.stored ? counted_before : timeline_counts_);
  std::span<const UseRow> later = use_.rows();
  write_facts(facts_table_, job, facts);
  facts_table_.add(use_.estimated());
  if (!later.empty() && later.front().reservation_id == job.reservation_id) {
    facts_table_.add(later.front().slot_ms).add(later.front().seconds.bytes()).end_row();
    later = later.subspan(1);
  } else {
    facts_table_.add(std::string_view()).add(std::string_view()).end_row();
  }
  for (const UseRow& row : later) write_use_row(later_use_table_, job, facts, row);

  if (!has_new_use || facts.is_script) return;
  for (const UseRow& row : use_.rows()) rollups_.add(job, row);
}

void JobFlush::compare_with_stored(Rewrite& rewrite) {
  const BatchJob& entry = *rewrite.entry->opened;
  Job job = entry.job;
  const JobFacts facts = derive_facts(entry, job, timeline_counts_);
  RowHash facts_hash;
  write_facts(facts_hash, job, facts);
  facts_hash.end_row();
  rewrite.facts = facts_hash.value() != entry.stored->facts;
  RowHash use_hash;
  for (const UseRow& row : use_.rows()) write_use_row(use_hash, job, facts, row);
  rewrite.use = use_hash.value() != entry.stored->use;
}

void JobFlush::finish() {
  rollups_.finish();
  facts_table_.finish();
  later_use_table_.finish();
}

Window JobFlush::add(JobBatch& batch) {
  Window created{kForever, 0};
  for (const JobBatch::Entry& entry : batch.entries()) widen(created, family_created(entry));
  facts_table_.finish();
  later_use_table_.finish();

  const JobExtent extent = load_families(context_.connection, batch, created);
  link_families(batch);
  const std::vector<Rewrite> rewrites = find_changes(batch);
  delete_outdated(rewrites, extent);
  for (const Rewrite& rewrite : rewrites) append(batch.peek(*rewrite.entry), rewrite.use);
  // Last, because DuckDB takes longer over the jobs' own rows and should start on them.
  if (!rewrites.empty()) rollups_.advance_to(rewrites.back().created);
  return created;
}

}  // namespace slotwise::store
