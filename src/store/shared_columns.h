#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/views.h"

namespace slotwise::store {

// Texts that cannot hold a control character share columns of job_rows. DuckDB pays for each cell
// that it writes, even a null one, and it splits each distinct text only once when it reads.
struct StoredFields {
  std::vector<Field> in_own_column;
  std::vector<Field> in_keywords;  // such as the job's location, type and state
  std::vector<Field> in_plan;      // its JSON
};
const StoredFields& stored_job_fields();

// The cell that these fields share. It lasts until the next call on this thread.
std::string_view shared_cell(const Job& job, std::span<const Field> fields);

// A SELECT list that gives each shared field its own column again.
std::string split_columns_sql();

// SQL for a row's `plan`, with the parts that `job` has in place of the row's own.
std::string completed_plan_sql(const Job& job);

}  // namespace slotwise::store
