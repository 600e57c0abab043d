#pragma once

#include <map>
#include <memory>
#include <span>
#include <string_view>

#include "base/request.h"
#include "model/views.h"
#include "store/coverage.h"
#include "store/store.h"

namespace slotwise::store {

struct RowCounts {
  int64_t added = 0;
  int64_t updated = 0;
  int64_t known = 0;  // already stored, as they are or in a more advanced state
};
using WriteSummary = std::map<ViewId, RowCounts>;

struct JobRef {
  std::string_view location;
  std::string_view project_id;
  std::string_view job_id;
};

// The one write path, for files, sync and the demo: one transaction, in bounded memory. Rows may
// come in any order and any number of times. Nothing is kept unless commit() returns. All text is
// copied, and must be valid UTF-8. For one thread at a time.
class Writer {
 public:
  static constexpr size_t kBatchBytes = size_t{64} << 20;

  // `now` dates snapshots. Waits for the store's other Writer, if there is one. Jobs wait on disk
  // past about `batch_bytes` of memory, and are merged into the store a part of that at a time.
  Writer(Store& store, Micros now, Progress progress, size_t batch_bytes = kBatchBytes);
  ~Writer();

  // The job's most advanced state wins, and other sightings fill its gaps. It needs a location
  // and a job ID, and either a creation time or seconds.
  void add_job(const Job& job);

  // Rows of JOBS_TIMELINE. Returns true when they may say something new about the job itself,
  // which the first always do: follow them with add_job(), with `listed` false. There, the state is
  // the job's own, so DONE if it has an end time.
  bool add_seconds(const JobRef& job, std::string_view reservation_id,
                   std::span<const JobSecond> seconds);

  // Call after each file or sync window of jobs: its unfinished jobs run or wait until `time`.
  void end_job_source(Second time);

  // A row of one of the seven capacity views, in the order of the view's fields. The rows that
  // one Writer gives a snapshot view for an admin project and location are its whole snapshot.
  void add_row(ViewId view, std::string_view location, const Row& row);
  // Says that a snapshot view was read, which matters when it had no rows.
  void add_snapshot(ViewId view, std::string_view location, std::string_view admin_project);
  void set_project_option(std::string_view location, std::string_view admin_project,
                          std::string_view name, std::string_view value);

  void add_coverage(const Source& source, Window window);
  void set_property(std::string_view name, std::string_view value);

  // Has the rollups of these hours rebuilt, for a change made through connection().
  void mark_changed(Window hours);

  // The transaction itself, for reading and for tables that have no method here.
  Connection& connection();

  WriteSummary commit();
  // For a Writer that changed only tables from which nothing is cached, such as those of alerts.
  void commit_keeping_caches();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace slotwise::store
