#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "bigquery/client.h"
#include "bigquery/ledger.h"
#include "bigquery/summary_queries.h"
#include "store/coverage.h"

// What a sync has to read, worked out from what the store lacks.
namespace slotwise::bigquery {

enum class ReadKind : uint8_t {
  jobs,          // both job views
  long_running,  // finds jobs older than any window looks back, which are then read
  summary,       // the sums of whole hours, and the jobs that are kept beside them
  usual_runs,    // of heavy jobs
  size,          // counts what a first sync will store, before it starts
  capacity,      // one of the seven capacity views
  options,
};

// One query, whose rows and coverage commit together.
struct Read {
  ReadKind kind;
  ViewAddress address;
  Window window;                   // of the rows, for a view with a time
  Window covers;                   // the time for which they are complete; may be empty
  JobFilter jobs;                  // for ReadKind::jobs and ReadKind::long_running
  bool is_routine = false;         // every sync does the like, unlike a backfill or a resweep
  SummaryFilter summary;           // for ReadKind::summary
  bool needs_whole_hours = false;  // it writes summaries, or takes their place
  Query query;                     // for ReadKind::usual_runs

  // Whether later reads have to wait for what it finds.
  bool comes_first() const { return kind == ReadKind::size || kind == ReadKind::long_running; }
};

enum class Occasion : uint8_t {
  requested,  // reads every view
  scheduled,  // leaves out the views that were read within their interval
};

struct SyncPlan {
  std::deque<Read> reads;               // settings first, then newest first
  std::vector<ViewAddress> swept;       // read in full once all their reads have committed
  std::vector<ViewAddress> summarized;  // the job views that have summaries, or are about to
};

// A sync reads whole minutes.
inline Second sync_end(const Request& request) { return floor_to(to_second(request.now), kMinute); }

SyncPlan plan_reads(store::Reader& reader, const Ledger& ledger, const Settings& settings,
                    Second until, Occasion occasion);

// What the reads of that plan show to be missing from a location's summaries.
std::vector<Read> plan_follow_ups(store::Reader& reader, const Settings& settings,
                                  const ViewAddress& jobs, Second until);

struct UnfinishedJob {
  std::string project_id;
  std::string job_id;
  Second created = 0;
  Second read_until = 0;
};

// Reads the named jobs again, from no more partitions than hold them. They are in creation order.
std::vector<Read> reads_of_unfinished(const ViewAddress& address,
                                      const std::vector<UnfinishedJob>& jobs, Second until);

// The newer and the older half of a read that BigQuery refused for its size; else nothing.
std::vector<Read> halves(const Read& read, const Refusal& refusal);

Query query_of(const Read& read, const Settings& settings, const ColumnPaths& present);
store::Source source_of(const ViewAddress& address);

}  // namespace slotwise::bigquery
