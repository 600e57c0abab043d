#pragma once

#include <string>
#include <vector>

#include "diagnose/job_record.h"

namespace slotwise::diagnose {

constexpr Second kRecent = 30 * kDay;  // how far from a job its other runs are first looked for

// The other successful runs of a job's query, and their medians.
struct Usual {
  std::vector<JobRecord> runs;  // the most typical first; the figures are 0 if there is none
  double queue_seconds = 0;
  double run_seconds = 0;
  std::optional<double> slot_ms;
  std::optional<double> bytes_processed;
  std::vector<std::string> notes;  // on how the runs were chosen, where that is not the normal way

  bool known() const { return !runs.empty(); }
  std::optional<double> avg_slots() const {
    return slot_ms && run_seconds > 0 ? std::optional(*slot_ms / 1000 / run_seconds) : std::nullopt;
  }
  const JobRecord& typical() const { return runs.front(); }
};

Usual read_usual(const analysis::Selection& selection, const JobRecord& job);

// The seconds by which the job waited, and ran, longer than usual; 0 within normal variation.
double unusual_wait(const JobRecord& job, const Usual& usual);
double unusual_overrun(const JobRecord& job, const Usual& usual);

// The runs of its query nearest in time, failed ones and the job itself included, oldest first.
std::vector<JobRecord> read_nearby_runs(const analysis::Selection& selection, const JobRecord& job);

}  // namespace slotwise::diagnose
