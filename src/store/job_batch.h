#pragma once

#include <ankerl/unordered_dense.h>

#include <memory_resource>
#include <vector>

#include "store/writer.h"

namespace slotwise::store {

int64_t job_key(const JobRef& job);

// Seconds of one job in one reservation, as JobSecondsPacker packs them.
struct SecondRun {
  std::string_view reservation_id;
  std::string_view packed;
  Second period = 0;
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
  std::pmr::vector<SecondRun> runs;
  Second seen_until = 0;
  Second first_second = kForever;
  Window family_created;

  std::string_view script_labels;
  bool has_children = false;
  bool has_failed_child = false;

  std::optional<StoredRows> stored;
  int32_t listings = 0;  // the rows of JOBS that named it

  std::optional<int64_t> parent_key() const;
};

// Jobs and their seconds, in memory while they are merged into the store. Their text must be the
// batch's own.
class JobBatch {
 public:
  BatchJob* find(int64_t key);
  BatchJob& find_or_add(const JobRef& job);

  // These last until clear().
  std::string& records() { return records_; }  // from the spool
  std::string_view keep(std::string_view text);
  void keep_texts(Job& job);

  auto& jobs() { return jobs_; }
  void clear();

 private:
  static constexpr size_t kSegmentBytes = size_t{1} << 16;

  std::string records_;
  std::pmr::monotonic_buffer_resource memory_;
  ankerl::unordered_dense::segmented_vector<BatchJob, std::allocator<BatchJob>, kSegmentBytes>
      jobs_;
  ankerl::unordered_dense::map<int64_t, BatchJob*> by_key_;
};

}  // namespace slotwise::store
