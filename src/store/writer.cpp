#include "store/writer.h"

#include <fmt/format.h>

#include <thread>

#include "base/memory.h"
#include "base/text.h"
#include "store/capacity_writer.h"
#include "store/job_writer.h"
#include "store/rollups.h"
#include "store/schema.h"
#include "store/sql.h"
#include "store/store_state.h"

namespace slotwise::store {

// Closing the connection rolls back whatever was not committed.
struct Writer::State {
  std::unique_lock<std::mutex> turn;
  Connection connection;
  Micros now;
  Progress progress;
  const WriteBehind& write_behind;
  JobSpool jobs;
  WriteSummary summary;
  std::map<Source, WindowSet> coverage;
  WindowSet changed;

  CapacityWriter capacity{connection, now, summary};

  void write_coverage();
};

Writer::Writer(Store& store, Micros now, Progress progress, size_t batch_bytes)
    : state_(new State{std::unique_lock(store.state_->writer_turn),
                       Connection(store.state_->database), now, std::move(progress),
                       store.state_->write_behind, JobSpool(store.directory(), batch_bytes)}) {
  state_->connection.execute("BEGIN");
}

Writer::~Writer() = default;

void Writer::add_job(const Job& job) { state_->jobs.add_job(job); }

bool Writer::add_seconds(const JobRef& job, std::string_view reservation_id,
                         std::span<const JobSecond> seconds) {
  return state_->jobs.add_seconds(job, reservation_id, seconds);
}

void Writer::end_job_source(Second time) { state_->jobs.end_source(time); }

void Writer::add_row(ViewId view, std::string_view location, const Row& row) {
  state_->capacity.add_row(view, location, row);
}

void Writer::add_snapshot(ViewId view, std::string_view location, std::string_view admin_project) {
  state_->capacity.add_snapshot(view, location, admin_project);
}

void Writer::set_project_option(std::string_view location, std::string_view admin_project,
                                std::string_view name, std::string_view value) {
  connection().execute(
      fmt::format("DELETE FROM project_options WHERE location = {0} AND project_id = {1} AND "
                  "name = {2}; INSERT INTO project_options VALUES ({0}, {1}, {2}, {3})",
                  quoted(location), quoted(admin_project), quoted(name), quoted(value)));
}

void Writer::add_coverage(const Source& source, Window window) {
  state_->coverage[source].add(window);
}

void Writer::set_property(std::string_view name, std::string_view value) {
  write_property(connection(), name, value);
}

void Writer::mark_changed(Window hours) { state_->changed.add(hours); }

Connection& Writer::connection() {
  state_->capacity.pause();
  return state_->connection;
}

void Writer::State::write_coverage() {
  if (coverage.empty()) return;
  for (const auto& [source, windows] : read_coverage(connection).sources) {
    coverage[source].add(windows);
  }
  std::vector<std::string> rows;
  for (const auto& [source, windows] : coverage) {
    for (const Window window : windows) {
      rows.push_back(fmt::format("({}, {}, {}, {}, {}, {})", quoted(view(source.view).name),
                                 store::quoted(source.location), store::quoted(source.scope),
                                 store::quoted(source.project_id), window.from, window.to));
    }
  }
  if (rows.empty()) return;
  connection.execute("DELETE FROM coverage; INSERT INTO coverage VALUES " + join(rows, ", "));
}

void Writer::commit_keeping_caches() { connection().execute("COMMIT"); }

WriteSummary Writer::commit() {
  const std::jthread writing_behind = state_->write_behind.start();
  end_job_source(to_second(state_->now));
  store_jobs(state_->jobs,
             {connection(), state_->now, state_->progress, state_->summary, state_->changed});
  // Giving back its memory and its file takes a while, and the commit leaves a core free.
  const std::jthread freeing([spool = std::optional(std::move(state_->jobs))] mutable {
    spool.reset();
    release_freed_memory();
  });
  rebuild_rollups(connection(), state_->changed, state_->progress);
  state_->capacity.finish();
  state_->write_coverage();
  const auto revision = parse_number<int64_t>(read_property(connection(), kRevisionProperty));
  set_property(kRevisionProperty, std::to_string(revision.value_or(0) + 1));
  state_->progress("Saving", std::nullopt);
  connection().execute_calmly("COMMIT");

  std::erase_if(state_->summary, [](const auto& entry) {
    return entry.second.added + entry.second.updated + entry.second.known == 0;
  });
  return state_->summary;
}

}  // namespace slotwise::store
