#include "bigquery/job_fetcher.h"

#include "base/error.h"
#include "base/text.h"
#include "bigquery/summary_queries.h"
#include "bigquery/sync.h"
#include "store/kept_hours.h"
#include "store/sql.h"

namespace slotwise::bigquery {
namespace {

constexpr std::string_view kActivity = "Querying BigQuery";
constexpr Second kEarlierRuns = 30 * kDay;

std::string full_name(const store::JobRef& job) {
  return fmt::format("{}:{}.{}", job.project_id, job.location, job.job_id);
}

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

Window JobFetcher::read(const std::string& location) const {
  store::Reader reader(store_);
  return store::coverage(reader).jobs(location).hull();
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

std::optional<Second> JobFetcher::fetched_until(const std::string& name) const {
  return parse_number<Second>(store::Reader(store_).property(name));
}

void JobFetcher::copy(const std::string& location, const JobFilter& filter,
                      const std::optional<Mark>& mark) {
  const Second until = read(location).to;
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
          if (mark) writer.set_property(mark->name, std::to_string(mark->until));
        });
      });
}

bool JobFetcher::copy_once(const std::string& location, const JobFilter& filter, const Mark& mark) {
  if (fetched_until(mark.name) >= mark.until) return false;
  copy(location, filter, mark);
  return true;
}

bool JobFetcher::find_in(const std::string& location, const store::JobRef& job) {
  JobFilter filter{.created = {kForever, 0}, .job_ids = {std::string(job.job_id)}};
  const auto note_found = [&](Cells cells) {
    const Second created = parse_number<Second>(cells[1]).value_or(0);
    filter.created = {std::min(filter.created.from, created),
                      std::max(filter.created.to, created + 1)};
    filter.projects.emplace_back(cells[0]);
  };
  Window rest = summarized(location).hull();
  // The name changes when a backfill reaches further back.
  const Mark missing{fmt::format("missing/{}/{}", read(location).from,
                                 full_name({location, job.project_id, job.job_id})),
                     read(location).to};
  const std::optional<Second> searched = fetched_until(missing.name);
  if (rest.empty() || searched >= missing.until) return false;
  if (searched) rest.from = std::max(rest.from, *searched - kLateRows);
  // Most jobs that people open are recent, so each step looks four times as far back.
  for (Second length = kDay; !rest.empty() && filter.projects.empty(); length *= 4) {
    const Window step = rest.clip({floor_to(rest.to - length, kDay), rest.to});
    run([&] { return search_query(job_view(settings_, location), job, step); },
        [&](Finished finished) {
          client_.read(std::move(finished), request_.progress, note_found);
        });
    rest.to = step.from;
  }
  if (filter.projects.empty()) {
    write([&](store::Writer& writer) {
      writer.set_property(missing.name, std::to_string(missing.until));
    });
    return false;
  }
  filter.seconds = {filter.created.from, read(location).to};
  copy(location, filter);
  return true;
}

bool JobFetcher::find(const store::JobRef& job) {
  return std::ranges::any_of(settings_.locations, [&](const std::string& location) {
    return (job.location.empty() || job.location == location) && find_in(location, job);
  });
}

JobFilter JobFetcher::holders(const std::string& location, Window period) const {
  const Window created{period.from - kJobLookback, period.to};
  return {.created = created,
          .seconds = {created.from, read(location).to},
          .chosen = store::sql_file(
              "bigquery/holders",
              {{"timeline", job_view(settings_, location, ViewId::jobs_timeline).path()},
               {"job_created", within("job_creation_time", created)},
               {"seconds", within("period_start", period)}})};
}

bool JobFetcher::add_holders(const std::string& location, Window period) {
  const Window wanted = summarized(location).clip(period).hull();
  return !wanted.empty() &&
         copy_once(location, holders(location, wanted),
                   {fmt::format("holders/{}/{}/{}", location, period.from, period.to),
                    std::min(wanted.to, read(location).to)});
}

bool JobFetcher::add_neighbours(const JobInContext& job) {
  const std::string location(job.ref.location);
  const WindowSet hours = summarized(location);
  const std::string jobs = job_view(settings_, location).path();
  const std::string project = in_quotes(job.ref.project_id);
  bool has_fetched = false;
  if (hours.seconds_in(job.lifetime) > 0) {
    JobFilter beside = holders(location, job.lifetime);
    beside.chosen += fmt::format(
        "UNION ALL (\n{})",
        store::sql_file("bigquery/family", {{"jobs", jobs},
                                            {"created", within("creation_time", beside.created)},
                                            {"project", project},
                                            {"job", in_quotes(job.ref.job_id)},
                                            {"script", in_quotes(job.parent_job_id)}}));
    has_fetched =
        copy_once(location, beside, {"neighbours/" + full_name(job.ref), job.lifetime.to});
  }
  const Window earlier = hours.clip({job.created - kEarlierRuns, job.created}).hull();
  if (job.query_hash.empty() || earlier.empty()) return has_fetched;
  const JobFilter runs{.created = earlier,
                       .projects = {std::string(job.ref.project_id)},
                       .chosen = store::sql_file("bigquery/earlier_runs",
                                                 {{"jobs", jobs},
                                                  {"created", within("creation_time", earlier)},
                                                  {"project", project},
                                                  {"hash", in_quotes(job.query_hash)}}),
                       .without_seconds = true};
  return copy_once(location, runs, {"earlier_runs/" + full_name(job.ref), job.created}) ||
         has_fetched;
}

}  // namespace slotwise::bigquery
