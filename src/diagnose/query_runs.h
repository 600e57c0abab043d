#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diagnose/job_record.h"

namespace slotwise::diagnose {

struct Run {
  Micros created = 0;
  int64_t job_key = 0;
  std::optional<double> run_seconds;  // of a run that succeeded and was not cached
  std::optional<double> slot_ms;
  std::optional<double> bytes_processed;
  double queue_seconds = 0;
  int64_t reservation_key = 0;  // equal for the runs of one reservation

  JobRecord record(const analysis::Selection& selection) const;
};

// How a figure of a query's latest runs compares with that of its first ones.
struct Trend {
  std::optional<double> before;  // medians
  std::optional<double> lately;
  bool regressed = false;  // it rose by half or more, and beyond its earlier scatter

  Value change() const;  // 0.5 is half as much again
};

struct Query {
  std::string hash;
  std::vector<Run> runs;  // oldest first
  double slot_ms = 0;

  Trend run_time_trend() const;
  Trend slot_time_trend() const;
};

// The runs created in the selection's window, by query, with the most slot time first.
std::vector<Query> read_queries(const analysis::Selection& selection);

}  // namespace slotwise::diagnose
