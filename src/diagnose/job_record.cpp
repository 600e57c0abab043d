#include "diagnose/job_record.h"

#include "base/error.h"
#include "base/text.h"
#include "diagnose/query_name.h"
#include "model/job.h"
#include "model/reservation_id.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

constexpr Second kLongestRunRead = 2 * kDay;

double seconds_between(Micros from, Micros to) {
  return static_cast<double>(std::max<Micros>(0, to - from)) / kMicrosPerSecond;
}

JobRecord record_of(const store::Result& row, Micros now) {
  JobRecord job{.key = row.integer(0), .parent_key = row.optional_integer(1)};
  size_t column = 2;
  for (std::string* text : {&job.location, &job.project_id, &job.job_id, &job.user_email,
                            &job.job_type, &job.statement_type, &job.priority, &job.state,
                            &job.reservation_id, &job.parent_job_id, &job.query_hash, &job.labels,
                            &job.destination_table, &job.referenced_tables, &job.error_reason}) {
    *text = row.text(column++);
  }
  job.created = row.integer(column++);
  job.started = row.optional_integer(column++);
  job.until = row.integer(column++);
  job.slot_ms = row.optional_integer(column++);
  job.bytes_processed = row.optional_integer(column++);
  job.bytes_billed = row.optional_integer(column++);
  job.cache_hit = row.integer(column++) != 0;
  job.is_script = row.integer(column) != 0;
  if (job.state == "PENDING") job.started.reset();  // BigQuery may give a waiting job a start time
  if (!job.finished()) job.until = std::min(job.until, now);
  job.until = std::max(job.until, job.started.value_or(job.created));
  return job;
}

// A project ID may hold dots and a colon, but a job ID holds neither.
std::string named_by(const std::string& name) {
  const auto parts = ReservationId::parse(name);
  if (!parts) return "job_id = " + store::quoted(name);
  return fmt::format("job_id = {} AND project_id = {} AND location = {}",
                     store::quoted(parts->name), store::quoted(parts->admin_project),
                     store::quoted(parts->location));
}

}  // namespace

std::string job_at(int64_t key, Micros created) {
  return fmt::format("creation_time = {} AND job_key = {}", store::literal(Time{created}), key);
}

double JobRecord::queue_seconds() const {
  return seconds_between(created, started.value_or(until));
}

std::optional<double> JobRecord::run_seconds() const {
  return started ? std::optional(seconds_between(*started, until)) : std::nullopt;
}

std::optional<double> JobRecord::avg_slots() const {
  if (!slot_ms || run_seconds().value_or(0) == 0) return std::nullopt;
  return *slot_ms / 1000.0 / *run_seconds();
}

Window JobRecord::queue_window() const {
  return {to_second(created), to_second(started.value_or(until))};
}

Window JobRecord::run_window() const {
  const Window life = lifetime();
  return life.clip({started ? to_second(*started) : life.to, life.to});
}

Window JobRecord::lifetime() const {
  const Second from = to_second(created);
  const Second to = std::max(from + 1, to_second(ceil_to(until, kMicrosPerSecond)));
  return {std::max(from, to - kLongestRunRead), to};
}

std::string JobRecord::name() const {
  return query_name(labels, destination_table, referenced_tables);
}

std::string JobRecord::row() const { return job_at(key, created); }

std::vector<JobRecord> read_jobs(store::Reader& reader, const std::string& where,
                                 const Request& request) {
  std::vector<JobRecord> jobs;
  auto rows = reader.query(store::sql_file("diagnose/job_records", {{"where", where}}));
  while (rows.next()) jobs.push_back(record_of(rows, request.now));
  return jobs;
}

JobRecord find_job(store::Reader& reader, const Request& request, const std::string& name) {
  std::string where = named_by(name);
  std::string narrowed;
  if (const auto project = request.options.text("project")) {
    where += " AND project_id = " + store::quoted(*project);
    narrowed += " of project " + *project;
  }
  if (const auto location = request.options.text("location")) {
    where += " AND location = " + store::quoted(canonical_location(*location));
    narrowed += " in " + *location;
  }
  auto found = reader.query(
      "SELECT job_key, creation_time, concat(project_id, ':', location, '.', job_id) AS name "
      "FROM job_facts WHERE " +
      where + " ORDER BY name");
  std::vector<std::string> names;
  std::string row;
  while (found.next()) {
    row = job_at(found.integer(0), found.integer(1));
    names.emplace_back(found.text(2));
  }
  if (names.empty()) {
    throw NotFoundError("no job '{}'{} is stored; `slotwise status` shows the time that was read",
                        name, narrowed);
  }
  if (names.size() > 1) {
    throw UsageError("'{}' is ambiguous: give one of {}, or add --project or --location", name,
                     name_some(names));
  }
  return read_jobs(reader, row, request).at(0);
}

std::vector<JobRecord> read_children(const analysis::Selection& selection,
                                     const JobRecord& script) {
  const Second created = to_second(script.created);
  return read_jobs(
      selection.reader(),
      fmt::format("{} AND parent_key = {} ORDER BY creation_time, job_id",
                  store::times_in("creation_time", {created, created + kJobLookback}), script.key),
      selection.request());
}

analysis::Selection around_job(store::Reader& reader, const Request& request,
                               const JobRecord& job) {
  return analysis::Selection(reader, request).unfiltered().over(job.lifetime());
}

std::vector<std::string> job_columns() {
  return {
      "job_id",         "project_id",     "location",      "name",         "user_email",
      "reservation_id", "statement_type", "state",         "error_reason", "creation_time",
      "queue_seconds",  "run_seconds",    "total_slot_ms", "avg_slots",    "total_bytes_processed"};
}

Row job_row(const JobRecord& job) {
  return {job.job_id,
          text_or_null(job.project_id),
          job.location,
          text_or_null(job.name()),
          text_or_null(job.user_email),
          text_or_null(job.reservation_id),
          text_or_null(job.statement_type),
          text_or_null(job.state),
          text_or_null(job.error_reason),
          Time{job.created},
          job.queue_seconds(),
          or_null(job.run_seconds()),
          or_null(job.slot_ms),
          or_null(job.avg_slots()),
          or_null(job.bytes_processed)};
}

Table job_table(const std::vector<JobRecord>& jobs) {
  Table table{job_columns()};
  for (const JobRecord& job : jobs) table.rows.push_back(job_row(job));
  return table;
}

}  // namespace slotwise::diagnose
