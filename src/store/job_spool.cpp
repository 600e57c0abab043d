#include "store/job_spool.h"

#include <ranges>

#include "model/job_merge.h"

namespace slotwise::store {
namespace {

// A record starts with its kind, its source's number, its job's name and a second of its life.
enum RecordKind : uint8_t { kListedJob, kUnlistedJob, kSeconds };

// Few runs stay in the processor's cache, but a shuffled timeline needs many to make them long.
bool should_close(size_t runs, size_t seconds) {
  return runs >= 1'000'000 || seconds >= 16 * std::max<size_t>(runs, 4096);
}

constexpr size_t kMostReusedBytes = 4096;

// Those beyond the job's name.
std::span<const Field> described_fields() {
  static const std::vector<Field> fields = [] {
    std::vector<Field> all(std::from_range, view(ViewId::jobs).fields);
    std::erase_if(all, [](const Field& field) {
      return field.job_text == &Job::job_id || field.job_text == &Job::project_id;
    });
    return all;
  }();
  return fields;
}

// Each field that has a value, after its number. Zero ends them.
[[gnu::flatten]] void put_fields(VarintWriter& record, const Job& job) {
  size_t number = 0;
  for (const Field& field : described_fields()) {
    ++number;
    if (field.job_text != nullptr && !(job.*field.job_text).empty()) {
      record.put(number);
      record.put_text(job.*field.job_text);
    } else if (field.job_number != nullptr && job.*field.job_number) {
      record.put(number);
      record.put(*(job.*field.job_number));
    }
  }
  record.put(0);
}

[[gnu::flatten]] void read_fields(VarintReader& records, Job& job) {
  const std::span<const Field> fields = described_fields();
  while (const size_t number = records.bits()) {
    const Field& field = fields[number - 1];
    if (field.job_text != nullptr) {
      job.*field.job_text = records.text();
    } else {
      job.*field.job_number = records.number();
    }
  }
}

void read_sighting(VarintReader& records, BatchJob& entry, bool listed, Second source_end) {
  Job job{.location = entry.job.location,
          .project_id = entry.job.project_id,
          .job_id = entry.job.job_id,
          .listed = listed};
  read_fields(records, job);
  const bool has_ended = job.end_time || !job.error_reason.empty();
  if (has_ended && (job.state.empty() || !listed)) job.state = "DONE";
  if (job.state == "PENDING" || job.state == "RUNNING") {
    entry.seen_until = std::max(entry.seen_until, source_end);
  }
  entry.job = merge_sightings(entry.job, job);
  entry.listings += listed ? 1 : 0;
}

void read_run(VarintReader& records, BatchJob& entry, Second source_end) {
  entry.runs.push_back({.reservation_id = records.text(), .packed = records.text()});
  entry.seen_until = std::max(entry.seen_until, source_end);
}

}  // namespace

void JobSpool::start_record(uint64_t kind, const JobRef& job, Second alive) {
  record_.clear();
  record_.put(kind);
  record_.put(source_ends_.size());
  for (const std::string_view part : {job.location, job.project_id, job.job_id})
    record_.put_text(part);
  record_.put(alive);
}

void JobSpool::add_job(const Job& job) {
  const JobRef name{job.location, job.project_id, job.job_id};
  std::optional<Second> created = job.creation_time.transform(to_second);
  if (last_run_ != nullptr && last_run_->is_of(name)) {
    created = last_run_->created = created.value_or(last_run_->first_second);
    // The later rows of a job that has ended only repeat this one.
    if (job.end_time) last_run_->described_in_state = JobState::done;
  }
  start_record(job.listed ? kListedJob : kUnlistedJob, name, created.value());
  put_fields(record_, job);
  piles_.add(*created, record_.bytes(), record_.bytes().size() + sizeof(BatchJob));
}

[[gnu::flatten]] bool JobSpool::add_seconds(const JobRef& job, std::string_view reservation_id,
                                            std::span<const JobSecond> seconds) {
  if (seconds.empty()) return false;
  if (should_close(open_.size(), open_seconds_)) close_runs();
  if (last_run_ == nullptr || !last_run_->is_of(job) ||
      last_run_->reservation_id != reservation_id) {
    last_run_ = &open_run(job, reservation_id);
  }
  OpenRun& run = *last_run_;
  JobState state = JobState::unknown;
  for (const JobSecond& second : seconds) {
    run.seconds.add(second);
    run.first_second = std::min(run.first_second, second.second);
    state = std::max(state, second.state);
  }
  open_seconds_ += seconds.size();
  // The caller refuses a second that its job's description puts out of reach.
  const bool is_far = run.created && std::abs(seconds.front().second - *run.created) > kLongestJob;
  if (run.described_in_state >= state && !is_far) return false;
  run.described_in_state = state;
  return true;
}

JobSpool::OpenRun& JobSpool::open_run(const JobRef& job, std::string_view reservation_id) {
  const uint64_t key =
      job_key(job) ^ ankerl::unordered_dense::hash<std::string_view>()(reservation_id);
  const auto [place, added] = open_.try_emplace(key, open_.size());
  if (place->second == runs_.size()) runs_.emplace_back();
  OpenRun& run = runs_[place->second];
  if (!added) return run;
  run.location = job.location;
  run.project_id = job.project_id;
  run.job_id = job.job_id;
  run.reservation_id = reservation_id;
  run.seconds.restart();
  run.first_second = kForever;
  run.created.reset();
  run.described_in_state.reset();
  return run;
}

void JobSpool::close_runs() {
  for (OpenRun& run : runs_ | std::views::take(open_.size())) {
    start_record(kSeconds, {run.location, run.project_id, run.job_id}, run.first_second);
    record_.put_text(run.reservation_id);
    record_.put_text(run.seconds.bytes());
    piles_.add(run.created.value_or(run.first_second), record_.bytes(), record_.bytes().size());
    // Or every run would come to hold as much memory as the longest.
    if (run.seconds.bytes().size() > kMostReusedBytes) run = {};
  }
  open_.clear();
  last_run_ = nullptr;
  open_seconds_ = 0;
}

void JobSpool::end_source(Second time) {
  close_runs();
  runs_.clear();
  source_ends_.push_back(time);
}

bool JobSpool::fill(JobBatch& batch) {
  batch.clear();
  piles_.take(batch.records());
  VarintReader records(batch.records());
  while (!records.done()) {
    const uint64_t kind = records.bits();
    const Second source_end = source_ends_.at(records.bits());
    BatchJob& entry = batch.find_or_add({records.text(), records.text(), records.text()});
    entry.first_second = std::min(entry.first_second, records.number());
    kind == kSeconds ? read_run(records, entry, source_end)
                     : read_sighting(records, entry, kind == kListedJob, source_end);
  }
  return !batch.jobs().empty();
}

}  // namespace slotwise::store
