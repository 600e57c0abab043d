#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "diagnose/job_record.h"

namespace slotwise::diagnose {

// There may be ten million, so an unknown figure is stored as NaN rather than in an optional.
struct Run {
  Micros created = 0;
  int64_t job_key = 0;
  double stored_run_seconds = 0;
  double stored_slot_ms = 0;
  double stored_bytes_processed = 0;
  double queue_seconds = 0;
  int64_t reservation_key = 0;  // equal for the runs of one reservation

  static std::optional<double> if_known(double figure) {
    return std::isnan(figure) ? std::nullopt : std::optional(figure);
  }
  // Only of a run that succeeded and was not cached.
  std::optional<double> run_seconds() const { return if_known(stored_run_seconds); }
  std::optional<double> slot_ms() const { return if_known(stored_slot_ms); }
  std::optional<double> bytes_processed() const { return if_known(stored_bytes_processed); }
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
