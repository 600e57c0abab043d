#include "store/job_batch.h"

#include <algorithm>
#include <utility>

namespace slotwise::store {

std::string& JobBatch::restart() {
  postponed_bytes_ = postponed_records_.size();
  return records_.assign(std::string_view(std::exchange(postponed_records_, {})));
}

void JobBatch::load(std::span<const Second> source_ends) {
  source_ends_ = source_ends;
  links_.assign(1, {});
  entries_.clear();
  places_.clear();
  opened_.clear();
  memory_.release();
  for (VarintReader reader(records_); !reader.done();) {
    const auto number = static_cast<uint32_t>(links_.size());
    links_.push_back({records_.size() - reader.bytes_left()});
    const SpoolRecord record = SpoolRecord::read(reader);
    Entry& entry = find_or_add(job_key(record.name));
    (entry.first_record == 0 ? entry.first_record : links_[entry.last_record].next) = number;
    entry.last_record = number;
    entry.outline.add(record.outline);
    entry.source_end = std::max(entry.source_end, source_ends[record.source]);
    entry.listings += record.kind == SpoolRecord::kListedJob ? 1 : 0;
  }
  for (Postponed& job : std::exchange(postponed_, {})) {
    job.family.script_labels = keep(job.script_labels);
    find_or_add(job.key).family = job.family;
  }
}

void JobBatch::postpone(const Entry& entry) {
  for (uint32_t number = entry.first_record; number != 0; number = links_[number].next) {
    const size_t end = number + 1 < links_.size() ? links_[number + 1].offset : records_.size();
    postponed_records_.append(records_, links_[number].offset, end - links_[number].offset);
  }
  postponed_.emplace_back(entry.key, entry.family, std::string(entry.family.script_labels));
}

JobBatch::Entry& JobBatch::find_or_add(int64_t key) {
  const auto [place, added] = places_.try_emplace(key, entries_.size());
  return added ? entries_.emplace_back(key) : entries_[place->second];
}

void JobBatch::unpack(const Entry& entry, BatchJob& job) const {
  job.key = entry.key;
  for (uint32_t number = entry.first_record; number != 0; number = links_[number].next) {
    VarintReader reader(std::string_view(records_).substr(links_[number].offset));
    const SpoolRecord record = SpoolRecord::read(reader);
    if (number == entry.first_record)
      new (&job.job) Job(named_job(record.name));  // assignment would copy
    record.add_to(job, source_ends_[record.source]);
  }
  // A timeline without a creation time gives its first second instead.
  if (!job.job.creation_time) {
    const Second started = job.job.start_time.transform(to_second).value_or(kForever);
    job.job.creation_time = to_micros(std::min(entry.outline.first_second, started));
  }
}

JobBatch::Entry* JobBatch::parent_of(const Entry& child) {
  const auto found = child.parent_key ? places_.find(*child.parent_key) : places_.end();
  return found == places_.end() ? nullptr : &entries_[found->second];
}

bool JobBatch::has_stored(int64_t key) const {
  const auto found = places_.find(key);
  return found != places_.end() && entries_[found->second].stored() != nullptr;
}

JobBatch::Entry& JobBatch::open(const Job& job) {
  const JobRef name{job.location, job.project_id, job.job_id};
  Entry& entry = find_or_add(job_key(name));
  if (entry.opened == nullptr) {
    entry.opened =
        &opened_.emplace_back(entry.key, named_job(name), std::pmr::vector<SecondRun>(&memory_));
    if (entry.first_record != 0) unpack(entry, *entry.opened);
  }
  entry.outline.add(JobOutline::of(job, to_second(job.creation_time.value())));
  return entry;
}

BatchJob& JobBatch::peek(const Entry& entry) {
  if (entry.opened != nullptr) return *entry.opened;
  peeked_.runs.clear();
  peeked_.seen_until = 0;
  peeked_.is_described = false;
  unpack(entry, peeked_);
  return peeked_;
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

}  // namespace slotwise::store
