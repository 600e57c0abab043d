#pragma once

#include <span>

#include "base/window_set.h"
#include "bigquery/queries.h"
#include "model/sums.h"

// The GoogleSQL with which BigQuery computes the store's sums, generated from their declarations.
namespace slotwise::bigquery {

constexpr Second kLateRows = 30 * kMinute;  // how much of what was read is read again
constexpr Second kScriptLife = 30 * kHour;  // a day's run, after the longest interactive wait

// Which hours to sum, and from which jobs.
struct SummaryFilter {
  Window window;                   // whole hours, but for the newest, which ends at `until`
  Second lookback = kJobLookback;  // reaches every job that ran in them, and its script
  WindowSet older;                 // but for jobs created at these times
  Second until = 0;
  std::vector<std::string> followed_job_ids;  // stored already, and to be read again
  std::string label_keys;                     // joined by commas
  bool counts_only = false;                   // recounts jobs, and reads no timeline

  WindowSet created() const;
  std::vector<SumId> sums() const;
};

// What a row of summary_query() is, when it is not one of a sum.
constexpr std::string_view kDemandPart = "demand";
constexpr std::string_view kWaitsPart = "waits";
constexpr std::string_view kJobPart = "job";    // `numbers` is a row of jobs_query(), in JSON
constexpr std::string_view kOpenPart = "open";  // `start` is for Ledger::set_open_since

// Every key of any sum.
const std::vector<std::string_view>& summary_keys();

// Columns: the part (a sum's kept table, or one of the above), the second at which the row starts,
// its numbers joined by commas, and summary_keys(). One query, so that the parts agree.
Query summary_query(const Settings& settings, const std::string& location,
                    const ColumnPaths& present, const SummaryFilter& filter);

// SQL for JobFilter::chosen.
std::string failed_children(const ViewAddress& jobs, Window created);

// Counts the jobs created in `window`, or for a summary the rows that they add up to.
Query size_query(const Settings& settings, const ViewAddress& jobs, Window window);

}  // namespace slotwise::bigquery
