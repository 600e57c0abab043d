#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/selection.h"

namespace slotwise::diagnose {

// The small columns of a stored job. Empty text is null.
struct JobRecord {
  int64_t key = 0;
  std::optional<int64_t> parent_key;
  std::string location;
  std::string project_id;
  std::string job_id;
  std::string user_email;
  std::string job_type;
  std::string statement_type;
  std::string priority;
  std::string state;
  std::string reservation_id;
  std::string parent_job_id;
  std::string query_hash;
  std::string labels;
  std::string destination_table;
  std::string referenced_tables;
  std::string error_reason;
  Micros created = 0;
  std::optional<Micros> started;
  Micros until = 0;  // its end, or the last that is known of an unfinished job
  std::optional<int64_t> slot_ms;
  std::optional<int64_t> bytes_processed;
  std::optional<int64_t> bytes_billed;
  bool cache_hit = false;
  bool is_script = false;

  bool finished() const { return state != "PENDING" && state != "RUNNING"; }
  double queue_seconds() const;
  std::optional<double> run_seconds() const;
  std::optional<double> avg_slots() const;
  Window queue_window() const;
  // At most its last two days, which is all that BigQuery keeps of a continuous query.
  Window run_window() const;
  Window lifetime() const;
  std::string name() const;  // see query_name
  std::string row() const;   // see job_at
};

// SQL that picks one row of job_facts without a scan.
std::string job_at(int64_t key, Micros created);

// `where` is SQL over job_facts, and may end in ORDER BY and LIMIT.
std::vector<JobRecord> read_jobs(store::Reader& reader, const std::string& where,
                                 const Request& request);

// By its ID or by project:location.id, narrowed by --project and --location.
// Throws NotFoundError, or UsageError if several jobs match.
JobRecord find_job(store::Reader& reader, const Request& request, const std::string& name);

// The statements of a script, oldest first.
std::vector<JobRecord> read_children(const analysis::Selection& selection, const JobRecord& script);

// The whole store, since --project and --location only pick the job.
analysis::Selection around_job(store::Reader& reader, const Request& request, const JobRecord& job);

// The columns that every list of jobs has.
std::vector<std::string> job_columns();
Row job_row(const JobRecord& job);
Table job_table(const std::vector<JobRecord>& jobs);

}  // namespace slotwise::diagnose
