#pragma once

#include <deque>

#include "store/hour_piles.h"
#include "store/job_batch.h"
#include "store/job_seconds.h"

namespace slotwise::store {

// Takes jobs and their seconds in any order, and gives them back as batches in order of creation.
// So a job meets its timeline before it is stored, however large the import. One whose parts land
// in two batches is still merged, through the store.
class JobSpool {
 public:
  JobSpool(std::string directory, size_t batch_bytes) : piles_(std::move(directory), batch_bytes) {}

  // As Writer's.
  void add_job(const Job& job);
  bool add_seconds(const JobRef& job, std::string_view reservation_id,
                   std::span<const JobSecond> seconds);
  void end_source(Second time);

  // After the last source has ended. Returns false when nothing is left.
  enum BatchSize : uint8_t { kSmall, kLarge };
  bool fill(JobBatch& batch, BatchSize size);
  Second next_hour() const { return piles_.next_hour(); }
  double fraction_taken() const { return piles_.fraction_taken(); }

 private:
  // The seconds that a job has had of late in one reservation. Timelines interleave their jobs.
  struct OpenRun {
    std::string location;
    std::string project_id;
    std::string job_id;
    std::string reservation_id;
    JobSecondsPacker seconds;
    Second first_second = kForever;
    std::optional<Second> created;
    std::optional<JobState> described_in_state;

    bool is_of(const JobRef& job) const {
      return job_id == job.job_id && project_id == job.project_id && location == job.location;
    }
  };

  OpenRun& open_run(const JobRef& job, std::string_view reservation_id);
  void close_runs();
  void add(const SpoolRecord& record, Second created);

  HourPiles piles_;
  VarintWriter fields_;
  VarintWriter record_;
  std::vector<Second> source_ends_;
  std::deque<OpenRun> runs_;  // those that are closed keep their memory for the next
  ankerl::unordered_dense::map<uint64_t, size_t> open_;
  OpenRun* last_run_ = nullptr;
  size_t open_seconds_ = 0;
};

}  // namespace slotwise::store
