#include "bigquery/job_fetcher.h"

#include "base/error.h"
#include "base/text.h"
#include "bigquery/sync.h"
#include "store/kept_hours.h"
#include "store/sql.h"

namespace slotwise::bigquery {
namespace {

constexpr std::string_view kActivity = "Querying BigQuery";
constexpr Second kEarlierRuns = 30 * kDay;

// Columns: project and the second of creation.
Query search_query(const ViewAddress& jobs, const store::JobRef& job, Window created) {
  return {
      jobs.location,
      fmt::format("SELECT project_id, UNIX_SECONDS(creation_time) AS created\nFROM {}\n"
                  "WHERE {}\n  AND job_id = {}{}\nLIMIT 10\n",
                  jobs.path(), within("creation_time", created), in_quotes(job.job_id),
                  job.project_id.empty() ? "" : " AND project_id = " + in_quotes(job.project_id)),
      2};
}

}  // namespace

JobFetcher::JobFetcher(store::Store& store, const Settings& settings, const Request& request)
    : store_(store),
      settings_(settings),
      request_(request),
      client_(settings),
      decoder_(settings) {}

WindowSet JobFetcher::summarized(const std::string& location) const {
  store::Reader reader(store_);
  return store::kept_hours(reader).summarized(location).clip(
      {to_second(request_.now) - kRetention, kForever});
}

Second JobFetcher::read_until(const std::string& location) const {
  store::Reader reader(store_);
  return store::coverage(reader).jobs(location).hull().to;
}

void JobFetcher::run(const std::function<Query()>& make,
                     const std::function<void(Finished)>& take) {
  if (store::Reader reader(store_); is_over_budget(Ledger(reader), settings_, sync_end(request_))) {
    throw Error("this month's bigquery.monthly_budget is spent");
  }
  auto query = std::async(std::launch::async, [&] { return client_.run(make()); });
  take(client_.api().await(query, request_.progress, kActivity));
}

void JobFetcher::write(const std::function<void(store::Writer&)>& change) {
  const std::unique_lock turn(window_being_written(), std::chrono::seconds(5));
  if (!turn) throw Error("a sync is busy writing the store; try again shortly");
  store::Writer writer(store_, request_.now, request_.progress);
  change(writer);
  Ledger ledger(writer.connection());
  ledger.add_usage(sync_end(request_), client_.take_usage());
  ledger.save(writer);
  writer.commit();
}

void JobFetcher::copy(const std::string& location, const JobFilter& filter) {
  const Second until = read_until(location);
  run(
      [&] {
        return jobs_query(settings_, location, client_.columns(job_view(settings_, location)),
                          filter);
      },
      [&](Finished finished) {
        write([&](store::Writer& writer) {
          client_.read(std::move(finished), request_.progress,
                       [&](Cells cells) { add_to(writer, decoder_.job(cells, location)); });
          writer.end_job_source(until);
        });
      });
}

bool JobFetcher::find_in(const std::string& location, const store::JobRef& job) {
  JobFilter filter{.created = {kForever, 0}, .job_ids = {std::string(job.job_id)}};
  const auto note_found = [&](Cells cells) {
    const Second created = parse_number<Second>(cells[1]).value_or(0);
    filter.created = {std::min(filter.created.from, created),
                      std::max(filter.created.to, created + 1)};
    filter.projects.emplace_back(cells[0]);
  };
  // Most jobs that people open are recent, so each step looks four times as far back.
  Window rest = summarized(location).hull();
  if (rest.empty()) return false;
  for (Second length = kDay; !rest.empty() && filter.projects.empty(); length *= 4) {
    const Window step = rest.clip({floor_to(rest.to - length, kDay), rest.to});
    run([&] { return search_query(job_view(settings_, location), job, step); },
        [&](Finished finished) {
          client_.read(std::move(finished), request_.progress, note_found);
        });
    rest.to = step.from;
  }
  if (filter.projects.empty()) {
    write([](store::Writer&) {});  // what the search cost
    return false;
  }
  filter.seconds = {filter.created.from, read_until(location)};
  copy(location, filter);
  return true;
}

bool JobFetcher::find(const store::JobRef& job) {
  return std::ranges::any_of(settings_.locations, [&](const std::string& location) {
    return (job.location.empty() || job.location == location) && find_in(location, job);
  });
}

bool JobFetcher::add_neighbours(const JobInContext& job) {
  const std::string location(job.ref.location);
  const WindowSet hours = summarized(location);
  const std::string done =
      fmt::format("neighbours/{}:{}.{}", job.ref.project_id, location, job.ref.job_id);
  const bool lived_in_summary = hours.seconds_in(job.lifetime) > 0;
  const Window earlier = hours.clip({job.created - kEarlierRuns, job.created}).hull();
  const bool has_earlier_runs = !job.query_hash.empty() && !earlier.empty();
  if (!(lived_in_summary || has_earlier_runs) || !store::Reader(store_).property(done).empty()) {
    return false;
  }

  const std::string jobs = job_view(settings_, location).path();
  const std::string project = in_quotes(job.ref.project_id);
  if (lived_in_summary) {
    const Window created{job.lifetime.from - kJobLookback, job.lifetime.to};
    copy(location, {.created = created,
                    .seconds = {created.from, read_until(location)},
                    .chosen = store::sql_file(
                        "bigquery/neighbours",
                        {{"timeline", job_view(settings_, location, ViewId::jobs_timeline).path()},
                         {"job_created", within("job_creation_time", created)},
                         {"lived", within("period_start", job.lifetime)},
                         {"jobs", jobs},
                         {"created", within("creation_time", created)},
                         {"project", project},
                         {"job", in_quotes(job.ref.job_id)},
                         {"script", in_quotes(job.parent_job_id)}})});
  }
  if (has_earlier_runs) {
    copy(location, {.created = earlier,
                    .projects = {std::string(job.ref.project_id)},
                    .chosen = store::sql_file("bigquery/earlier_runs",
                                              {{"jobs", jobs},
                                               {"created", within("creation_time", earlier)},
                                               {"project", project},
                                               {"hash", in_quotes(job.query_hash)}}),
                    .without_seconds = true});
  }
  if (job.finished) write([&](store::Writer& writer) { writer.set_property(done, "true"); });
  return true;
}

}  // namespace slotwise::bigquery
