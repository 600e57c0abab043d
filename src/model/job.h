#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.h"

namespace slotwise {

// In order of progress.
enum class JobState : uint8_t { unknown, pending, running, done };

JobState parse_job_state(std::string_view text);  // upper case
std::string_view job_state_name(JobState state);  // empty for unknown

// What is known of one job. Empty text is null. The text is borrowed from whoever made the Job.
// Enums are upper case; the location and the reservation ID are canonical.
struct Job {
  std::string_view location;
  std::string_view project_id;
  std::string_view job_id;
  std::string_view user_email;
  std::string_view job_type;
  std::string_view statement_type;
  std::string_view priority;
  std::string_view state;
  std::string_view reservation_id;
  std::string_view edition;
  std::string_view parent_job_id;
  std::string_view labels;  // from labels_json()
  std::string_view query_hash;
  std::string_view error_reason;
  std::string_view error_message;
  std::string_view destination_table;  // project.dataset.table
  std::string_view referenced_tables;  // such names, joined by commas
  std::string_view model_type;
  std::string_view query;
  // JSON spelled as the JOBS view spells it: keys in snake case, numbers as numbers.
  std::string_view job_stages;
  std::string_view timeline;
  std::string_view performance_insights;

  std::optional<Micros> creation_time;
  std::optional<Micros> start_time;
  std::optional<Micros> end_time;
  std::optional<int64_t> total_slot_ms;
  std::optional<int64_t> total_bytes_processed;
  std::optional<int64_t> total_bytes_billed;
  std::optional<int64_t> cache_hit;  // 0 or 1

  bool listed = true;  // false when the job is known only from JOBS_TIMELINE
};

// One second of one job: a row of JOBS_TIMELINE.
struct JobSecond {
  Second second = 0;
  int64_t slot_ms = 0;
  JobState state = JobState::unknown;
  std::optional<int64_t> runnable_units;

  bool operator==(const JobSecond&) const = default;
};

// No job lives longer: a continuous query may run for 150 days.
constexpr Second kLongestJob = 160 * kDay;
// All but continuous queries end within this time of their creation.
constexpr Second kJobLookback = 72 * kHour;

using Labels = std::vector<std::pair<std::string, std::string>>;

// A JSON object with sorted keys, so that equal labels are equal text. No labels give "".
std::string labels_json(Labels labels);
Labels parse_labels(std::string_view json);
std::string readable_labels(std::string_view json);  // "app=dbt, team=ads"

}  // namespace slotwise
