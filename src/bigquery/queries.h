#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bigquery/reply.h"
#include "bigquery/settings.h"
#include "model/views.h"

// All the GoogleSQL that Slotwise sends. BigQuery flattens each field to one scalar column.
namespace slotwise::bigquery {

constexpr std::string_view kProjectOptions = "PROJECT_OPTIONS";

// One INFORMATION_SCHEMA view of one project and location.
struct ViewAddress {
  std::string project;
  std::string location;
  std::string_view name;
  std::string scope;  // of a job view

  std::string path() const;
  auto operator<=>(const ViewAddress&) const = default;
};

ViewAddress job_view(const Settings& settings, const std::string& location,
                     ViewId id = ViewId::jobs);

struct Query {
  std::string location;
  std::string sql;
  size_t columns = 1;
};

// Which jobs to read, and which of their seconds.
struct JobFilter {
  Window created;
  Second active_from = 0;  // jobs that ended earlier are left out
  Window seconds;
  std::vector<std::string> projects;  // if not empty, only these
  std::vector<std::string> job_ids;   // likewise
  std::string chosen;                 // likewise: SQL that gives project_id and job_id
  bool without_seconds = false;       // spares the timeline's partitions
};

// The fields of JOBS that a sync copies.
std::vector<const Field*> copied_job_fields(const Settings& settings);

// Columns: the copied fields, then a reservation, the second from which `seconds` counts, and
// `seconds`, as sql/bigquery/jobs.sql describes. `present` are the columns that JOBS has there.
Query jobs_query(const Settings& settings, const std::string& location, const ColumnPaths& present,
                 const JobFilter& filter);
// Columns: project, job ID, and the seconds of its creation and of its end.
Query long_jobs_query(const ViewAddress& jobs, Window created, Second active_from);
// Columns: the view's fields. A snapshot ignores `window`.
Query capacity_query(const ViewAddress& address, const ColumnPaths& present, Window window);
// Columns: name and value.
Query project_options_query(const ViewAddress& address);
// Counts the rows in `window`, apart from those of Slotwise's own jobs.
Query count_query(const ViewAddress& address, Window window);
Query all_columns_query(const ViewAddress& address);  // only for a dry run

std::string timestamp(Second time);
std::string within(std::string_view column, Window window);
// The expression that gives a field as one scalar. `present` are the columns that its view has.
std::string flattened(const Field& field, const ColumnPaths& present);

// In double quotes, as GoogleSQL, JSON and TOML all read it. Several are joined by commas.
std::string in_quotes(std::string_view text);
std::string in_quotes(const std::vector<std::string>& texts);

}  // namespace slotwise::bigquery
