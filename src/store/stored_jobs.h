#pragma once

#include <string>
#include <vector>

#include "store/job_batch.h"

namespace slotwise::store {

// Where in the two job tables some jobs lie.
struct JobExtent {
  Window created{kForever, 0};
  Window use{kForever, 0};
};

void widen(Window& window, Window other);

// SQL that tests a column against these keys. It holds until the next call.
std::string among_keys(Connection& connection, const std::vector<int64_t>& keys);

// Merges into the batch the stored jobs that `where` picks, with their recorded seconds, and notes
// on each what its stored rows are. `project_id`, if given, replaces their own. Those loaded before
// are skipped, and `extent` gains the rest.
void load_stored_jobs(Connection& connection, JobBatch& batch, const std::string& where,
                      JobExtent& extent, std::string_view project_id = {});

void delete_jobs(Connection& connection, const std::vector<int64_t>& keys, const JobExtent& extent);

}  // namespace slotwise::store
