#include "model/sums.h"

namespace slotwise {
namespace {

std::vector<std::string_view> shared_keys(std::initializer_list<std::string_view> more = {}) {
  std::vector<std::string_view> keys{"location",   "reservation_id", "edition", "project_id",
                                     "user_email", "job_type",       "labels",  "query_hash"};
  keys.insert(keys.end(), more);
  return keys;
}

Sum use() {
  return {
      SumId::use,    "use_rows",
      "kept_use",    "job_use",
      "period",      "counted",
      shared_keys(), {{"slot_ms", "slot_ms"}, {"estimated_slot_ms", "IF(estimated, slot_ms, 0)"}}};
}

Sum jobs() {
  return {SumId::jobs,
          "job_counts",
          "kept_jobs",
          "job_facts",
          "creation_time",
          "counted",
          shared_keys({"statement_type", "state", "error_reason"}),
          {{"jobs", "1"},
           {"finished_jobs", "IF(COALESCE(state, 'DONE') = 'DONE', 1, 0)"},
           {"errors", "IF(COALESCE(state, 'DONE') = 'DONE' AND error_reason IS NOT NULL, 1, 0)"},
           {"bytes_processed", "IF(is_script, NULL, total_bytes_processed)"},
           {"run_micros", "UNIX_MICROS(end_time) - UNIX_MICROS(start_time)"},
           {"timed_jobs", "IF(start_time IS NULL OR end_time IS NULL, 0, 1)"}}};
}

// The charge falls at a job's end. Scripts repeat their children. Cache hits and failures are free,
// but a cancelled job is not. Loads, extracts and copies are free; background jobs have no type.
Sum on_demand() {
  return {
      SumId::on_demand,
      "on_demand_rows",
      "kept_on_demand",
      "job_facts",
      "end_time",
      "reservation_id IS NULL AND NOT is_script AND cache_hit IS NOT TRUE AND "
      "COALESCE(error_reason, 'stopped') = 'stopped' AND COALESCE(job_type, 'QUERY') = 'QUERY'",
      shared_keys(),
      {{"jobs", "1"},
       {"bytes_billed", "COALESCE(total_bytes_billed, 0)"},
       // The bytes that trained a built-in model, as one of unknown type is taken to be.
       {"model_bytes",
        "IF(statement_type = 'CREATE_MODEL' AND (model_type IS NULL OR REGEXP_CONTAINS(model_type, "
        "'^(LINEAR_REG|LOGISTIC_REG|KMEANS|PCA|ARIMA|CONTRIBUTION|MATRIX|MODEL_TYPE_UNSPECIFIED)'))"
        ", "
        "COALESCE(total_bytes_billed, 0), 0)"},
       {"untyped_models", "IF(statement_type = 'CREATE_MODEL' AND model_type IS NULL, 1, 0)"},
       // Row-level security hides the bytes of a query, which is charged all the same.
       {"hidden_jobs",
        "IF(job_type = 'QUERY' AND total_bytes_billed IS NULL AND error_reason IS NULL, 1, 0)"}}};
}

// How jobs ended. Alerts are judged every minute, so this has the finer grain and few keys.
Sum outcomes() {
  return {SumId::outcomes,
          "outcome_rows",
          "kept_outcomes",
          "job_facts",
          "end_time",
          "counted AND COALESCE(state, 'DONE') = 'DONE'",
          {"location", "reservation_id", "project_id", "error_reason"},
          {{"finished_jobs", "1"},
           {"errors", "IF(error_reason IS NULL, 0, 1)"},
           // A query that reads anything is billed for at least 10 MB.
           {"bytes_if_on_demand",
            "CASE WHEN is_script THEN NULL "
            "WHEN job_type <> 'QUERY' OR cache_hit OR error_reason <> 'stopped' THEN 0 "
            "WHEN total_bytes_billed > 0 THEN total_bytes_billed "
            "WHEN total_bytes_processed > 0 THEN GREATEST(total_bytes_processed, 10485760) "
            "ELSE COALESCE(total_bytes_processed, total_bytes_billed) END"}},
          kMinute};
}

}  // namespace

std::span<const Sum> all_sums() {
  static const std::vector<Sum> sums{use(), jobs(), on_demand(), outcomes()};
  return sums;
}

const Sum& sum(SumId id) { return all_sums()[static_cast<size_t>(id)]; }

}  // namespace slotwise
