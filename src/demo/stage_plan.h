#pragma once

#include <string>

#include "demo/run.h"

namespace slotwise::demo {

// As Job holds them. Each stage ran when the scheduler gave its phase slots.
struct StagePlan {
  std::string job_stages;
  std::string performance_insights;
};

// Of a query that has ended, between its exact start and end.
StagePlan stage_plan(const Run& run, int64_t bytes_processed, Micros start, Micros end);

}  // namespace slotwise::demo
