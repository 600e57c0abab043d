#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace slotwise {

enum class SumId : uint8_t { use, jobs, on_demand, outcomes };

struct Measure {
  std::string_view name;
  std::string_view sql;  // a whole number, or NULL, for one row of the facts
};

// What totals are made of: measures that can be added up by stretch of time and these keys, so
// that they can outlive the jobs or be computed by BigQuery. The SQL reads the store's columns and
// is both GoogleSQL and DuckDB's; sql/schema/macros.sql supplies the functions that differ.
struct Sum {
  SumId id;
  std::string_view view;        // over the facts and the kept rows together
  std::string_view kept_table;  // the only copy for hours whose jobs are not stored
  std::string_view facts;       // job_use or job_facts
  std::string_view time;        // job_use's period, or a TIMESTAMP of job_facts
  std::string_view where;
  std::vector<std::string_view> keys;  // all text
  std::vector<Measure> measures;
  Second grain = kQuarterHour;
};

std::span<const Sum> all_sums();
const Sum& sum(SumId id);

}  // namespace slotwise
