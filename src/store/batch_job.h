#pragma once

#include <memory_resource>
#include <vector>

#include "store/writer.h"

namespace slotwise::store {

int64_t job_key(const JobRef& job);

// All that is known of it is its name.
inline Job named_job(const JobRef& name) {
  return {.location = name.location,
          .project_id = name.project_id,
          .job_id = name.job_id,
          .listed = false};
}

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
  Window counted_use;  // where its rows add to the rollups
  bool listed = false;
};

// What a job's script and children tell of it.
struct Family {
  std::string_view script_labels;
  bool has_children = false;
  bool has_failed_child = false;

  bool is_script(const Job& job) const {
    return job.statement_type.empty() ? has_children : job.statement_type == "SCRIPT";
  }
};

// A job and its seconds, while they are merged into the store.
struct BatchJob {
  int64_t key = 0;
  Job job;
  std::pmr::vector<SecondRun> runs;
  Second seen_until = 0;
  bool is_described = false;  // beyond its name

  std::optional<StoredRows> stored;

  std::optional<int64_t> parent_key() const;
};

}  // namespace slotwise::store
