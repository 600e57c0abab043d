#pragma once

#include <string>

#include "bigquery/settings.h"
#include "store/writer.h"

namespace slotwise::bigquery {

// What a sync leaves out of a job, because it is large or may hold secrets. Empty is unknown.
struct JobDetails {
  std::string query;
  std::string error_message;
  std::string job_stages;
  std::string performance_insights;
};

// With jobs.get, which is free and does not queue. Throws Error.
JobDetails fetch_details(const Settings& settings, const store::JobRef& job,
                         const Progress& progress);

// Adds them to the row of job_rows that the SQL `row` picks, without the secrets unless the
// settings allow them. Throws Error rather than wait long for a sync to commit.
void keep_details(store::Store& store, const Settings& settings, const Request& request,
                  const std::string& row, JobDetails details);

}  // namespace slotwise::bigquery
