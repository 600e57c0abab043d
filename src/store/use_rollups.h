#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/time.h"

namespace slotwise::store {

// The columns of job_use that some rollup keeps.
struct UseKeys {
  std::string_view location;
  std::string_view reservation_id;
  std::string_view edition;
  std::string_view project_id;
  std::string_view user_email;
  std::string_view job_type;
};

// A table of slot time by period and a few of job_use's columns: period, the keys, slot_ms and
// estimated_slot_ms. A rollup on all of those columns would have nearly a row for each job.
struct UseRollup {
  std::string table;
  Second grain;
  std::vector<std::string> keys;
  std::vector<std::string_view UseKeys::*> members;  // one for each key
  std::string summed_from;                           // a finer rollup, or the view use_rows
};

std::span<const UseRollup> use_rollups();  // each after the one that it is summed from

}  // namespace slotwise::store
