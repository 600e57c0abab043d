#include "store/job_flush.h"

#include <algorithm>

#include "store/job_families.h"

namespace slotwise::store {

// Which of a job's rows differ from those in the store.
struct JobFlush::Rewrite {
  const JobBatch::Entry* entry;
  Second created;
  bool facts = true;
  bool use = true;
};

JobFlush::JobFlush(const FlushContext& context)
    : context_(context),
      facts_table_(context.connection, "job_rows", &queue_),
      later_use_table_(context.connection, "later_use", &queue_),
      rollups_(context.connection, queue_, context.touched) {}

// Leaves the job's rows of use in `use_`, and completes `job`, which is the entry's or a copy.
JobFacts JobFlush::derive_facts(const BatchJob& entry, const Family& family, Job& job,
                                RowCounts& timeline_counts) {
  use_.build(entry, context_.now, timeline_counts);
  JobFacts facts{entry.key, entry.parent_key()};
  if (!job.listed) job.total_slot_ms = use_.slot_ms();
  facts.labels_inherited = job.labels.empty() && !family.script_labels.empty();
  if (facts.labels_inherited) job.labels = family.script_labels;
  facts.is_script = family.is_script(job);
  facts.counted = !facts.is_script || (!job.error_reason.empty() && !family.has_failed_child);
  if (job.state == "PENDING" || job.state == "RUNNING") {
    facts.seen_until = std::max(to_micros(entry.seen_until), *job.creation_time);
  }
  // Near the others even if it is empty, or no reader could skip the job's part of the table.
  const Second created = floor_to(to_second(*job.creation_time), kQuarterHour);
  facts.use = use_.rows().empty() ? Window{created, created} : use_.window();
  return facts;
}

std::vector<JobFlush::Rewrite> JobFlush::find_changes(JobBatch& batch, Second next_batch) {
  std::vector<Rewrite> rewrites;
  rewrites.reserve(batch.entries().size());
  RowCounts& counts = context_.summary[ViewId::jobs];
  for (const JobBatch::Entry& entry : batch.entries()) {
    // A script that may have children in the next batch waits for them.
    if (entry.outline.ended >= next_batch && entry.opened == nullptr &&
        entry.family.is_script(batch.peek(entry).job)) {
      batch.postpone(entry);
      continue;
    }
    Rewrite rewrite{&entry, entry.outline.creation()};
    const StoredRows* stored = entry.stored();
    if (stored != nullptr) compare_with_stored(rewrite);
    if (rewrite.facts || rewrite.use) rewrites.push_back(rewrite);
    if (entry.listings == 0) continue;
    // A row of JOBS that is behind the job's timeline leaves it unlisted, however often it comes.
    const bool is_new = stored == nullptr || (!stored->listed && entry.opened->job.listed);
    ++(is_new ? counts.added : rewrite.facts ? counts.updated : counts.known);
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

void JobFlush::remember(const Job& job, const JobFacts& facts) {
  const Second created = to_second(*job.creation_time);
  known_.add(facts.key, created);
  if (facts.parent_key) known_.add(*facts.parent_key, created);
  const Micros last_alive = job.end_time.value_or(facts.seen_until.value_or(0));
  if ((facts.is_script || job.statement_type.empty()) &&
      to_second(last_alive) > created + kJobLookback)
    known_.add_long_lived(facts.key, created);
}

void JobFlush::append(BatchJob& entry, const Rewrite& rewrite) {
  Job& job = entry.job;
  RowCounts counted_before;
  const JobFacts facts = derive_facts(entry, rewrite.entry->family, job,
                                      entry.stored ? counted_before : timeline_counts_);
  std::span<const UseRow> later = use_.rows();
  write_facts(facts_table_, job, facts);
  facts_table_.add(use_.estimated());
  if (!later.empty() && later.front().reservation_id == job.reservation_id &&
      later.front().seconds.bytes().size() <= kLongestInlineCell) {
    facts_table_.add(later.front().slot_ms).add(later.front().seconds.bytes()).end_row();
    later = later.subspan(1);
  } else {
    facts_table_.add(std::string_view()).add(std::string_view()).end_row();
  }
  for (const UseRow& row : later) write_use_row(later_use_table_, job, facts, row);

  remember(job, facts);
  if (!rewrite.use || facts.is_script) return;
  for (const UseRow& row : use_.rows()) rollups_.add(job, row);
}

void JobFlush::compare_with_stored(Rewrite& rewrite) {
  const BatchJob& entry = *rewrite.entry->opened;
  Job job = entry.job;
  const JobFacts facts = derive_facts(entry, rewrite.entry->family, job, timeline_counts_);
  rewrite.facts = facts_hash(job, facts) != entry.stored->facts;
  RowHash use_hash;
  for (const UseRow& row : use_.rows()) write_use_row(use_hash, job, facts, row);
  rewrite.use = use_hash.value() != entry.stored->use;
}

void JobFlush::write_all_jobs() {
  facts_table_.finish();
  later_use_table_.finish();
  queue_.wait();
}

void JobFlush::finish() {
  rollups_.finish();
  write_all_jobs();
}

void JobFlush::add(JobBatch& batch, Second next_batch) {
  Window created{kForever, 0};
  for (const JobBatch::Entry& entry : batch.entries()) widen(created, family_created(entry));
  widen(created_, created);
  known_.prepare(created);
  link_families(batch);
  const std::vector<int64_t> keys = keys_to_load(batch, known_, created);
  has_read_store_ = !keys.empty();
  JobExtent extent;
  if (has_read_store_) {
    write_all_jobs();
    extent = load_families(context_.connection, batch, keys, created);
    link_families(batch);
  }
  const std::vector<Rewrite> rewrites = find_changes(batch, next_batch);
  delete_outdated(rewrites, extent);
  for (const Rewrite& rewrite : rewrites) {
    append(batch.peek(*rewrite.entry), rewrite);
    if (queue_.is_stocked() || &rewrite == &rewrites.back()) rollups_.advance_to(rewrite.created);
  }
}

}  // namespace slotwise::store
