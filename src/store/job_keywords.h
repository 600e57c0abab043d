#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/views.h"

namespace slotwise::store {

// A job's keywords, such as its type and state, share one column of job_rows. DuckDB takes as long
// to write a short text as a long one, and it splits each distinct text only once when it reads.
struct StoredFields {
  std::vector<Field> in_own_column;
  std::vector<Field> keywords;
};
const StoredFields& stored_job_fields();

// It lasts until the next call on this thread.
std::string_view join_keywords(const Job& job);

// A SELECT list that gives each keyword its own column again.
std::string split_keywords_sql();

}  // namespace slotwise::store
