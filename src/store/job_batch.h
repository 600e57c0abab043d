#pragma once

#include <ankerl/unordered_dense.h>

#include <deque>
#include <memory_resource>
#include <vector>

#include "store/job_seconds.h"
#include "store/writer.h"

namespace slotwise::store {

int64_t job_key(const JobRef& job);

// Seconds of one job in one reservation, in the order that they came.
struct SecondRun {
  std::string_view reservation_id;
  JobSecondsPacker packer;
  bool stored = false;
};

// Hashes of a job's rows as the store has them, to tell whether they need writing again.
struct StoredRows {
  uint64_t facts = 0;
  uint64_t use = 0;
  Window use_window;
  bool listed = false;
};

struct BatchJob {
  int64_t key = 0;
  Job job;
  std::vector<SecondRun> runs;
  Second seen_until = 0;
  Second first_second = kForever;

  std::string_view script_labels;
  bool has_children = false;
  bool has_failed_child = false;

  std::optional<StoredRows> stored;
  int32_t listings = 0;                        // the rows of JOBS that named it
  std::optional<JobState> described_in_state;  // by the timeline of the current source

  std::optional<int64_t> parent_key() const;
};

// Jobs and their seconds, gathered in memory until they are merged into the store.
class JobBatch {
 public:
  BatchJob* find(int64_t key);
  BatchJob& find_or_add(const JobRef& job);

  void add_sighting(BatchJob& entry, const Job& job, bool is_older = false);
  void add_second(BatchJob& entry, std::string_view reservation_id, const JobSecond& second,
                  bool stored = false);
  std::string_view keep(std::string_view text);  // a copy that lasts as long as the batch

  std::deque<BatchJob>& jobs() { return jobs_; }
  size_t bytes() const { return bytes_; }

 private:
  std::string_view copy(std::string_view text);

  std::deque<BatchJob> jobs_;
  ankerl::unordered_dense::map<int64_t, BatchJob*> by_key_;
  std::pmr::monotonic_buffer_resource texts_;
  ankerl::unordered_dense::set<std::string_view> shared_texts_;
  BatchJob* last_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace slotwise::store
