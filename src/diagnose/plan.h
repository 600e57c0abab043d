#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diagnose/job_record.h"

namespace slotwise::diagnose {

// A stage of a query plan. The `avg` and `max` times are over its workers.
struct Stage {
  using Figure = std::optional<int64_t>;

  std::string name;
  std::string status;
  Figure start_ms;  // since 1970
  Figure end_ms;
  Figure wait_ms_avg;
  Figure read_ms_avg;
  Figure compute_ms_avg;
  Figure write_ms_avg;
  Figure compute_ms_max;
  Figure slot_ms;
  Figure shuffle_bytes;
  Figure spilled_bytes;
  Figure records_read;
  Figure records_written;
  Figure parallel_inputs;

  std::optional<double> seconds() const;
  // How long the stage waited for its slowest worker; 0 unless that was far slower than the rest.
  double straggler_seconds() const;
};

struct Plan {
  std::vector<Stage> stages;  // none if the plan is not stored

  std::optional<int64_t> total(Stage::Figure Stage::* figure) const;
  double straggler_seconds() const;
  // The time of the stages that spilled more than a trace, in a run that lasted `run_seconds`.
  double spilling_seconds(double run_seconds) const;
  // The stage's part of the time of all stages, which overlap.
  Value time_share(const Stage& stage) const;
  const Stage* find(std::string_view name) const;
};

// What BigQuery's own performance insights say of a job.
struct Insights {
  bool skew = false;
  bool out_of_shuffle_quota = false;
  bool slot_contention = false;
};

Insights read_insights(store::Reader& reader, const JobRecord& job);
Plan read_plan(store::Reader& reader, const JobRecord& job);
Table stage_table(const Plan& plan);

// For a plan that has stages. That of the usual run may have none.
std::string skew_evidence(const Plan& plan, const Plan& usual);
std::string spill_evidence(const Plan& plan, const Plan& usual);

}  // namespace slotwise::diagnose
