#include "app/opened_jobs.h"

#include <algorithm>

#include "app/syncing.h"
#include "base/error.h"
#include "bigquery/job_fetcher.h"
#include "bigquery/opened_job.h"
#include "diagnose/diagnose.h"
#include "diagnose/usual.h"
#include "model/reservation_id.h"

namespace slotwise::app {
namespace {

using diagnose::JobRecord;

class Opener {
 public:
  Opener(store::Reader& reader, const Request& request)
      : reader_(reader),
        request_(request),
        settings_(sync_settings({.config = request.config, .now = request.now})) {}

  // It sees what has been fetched so far.
  store::Reader& reader() { return newer_ ? *newer_ : reader_; }

  // Summarized hours lack most jobs, so this one and its neighbours may have to be fetched.
  JobRecord find(const std::string& name) {
    JobRecord job = stored_or_fetched(name);
    if (job.project_id.empty() || !std::ranges::contains(settings_.locations, job.location))
      return job;
    const bool has_tried = fetch("the jobs around " + job.job_id, [&] {
      return fetcher().add_neighbours({{job.location, job.project_id, job.job_id},
                                       job.parent_job_id,
                                       job.query_hash,
                                       to_second(job.created),
                                       job.lifetime()});
    });
    return has_tried ? diagnose::find_job(reader(), request_, name) : job;
  }

  void add_holders(const analysis::Selection& period) {
    const std::string location =
        ReservationId::parse(period.filters.reservation_ids.front()).value().location;
    if (!std::ranges::contains(settings_.locations, location)) return;
    fetch("the jobs that held most slots in this period",
          [&] { return fetcher().add_holders(location, period.window); });
  }

  // Gives what it fetched, secrets included. A failure becomes a note.
  bigquery::JobDetails open(const JobRecord& job, bool wants_text) {
    bigquery::JobDetails details;
    if (job.project_id.empty() || !std::ranges::contains(settings_.locations, job.location))
      return details;
    auto stored =
        reader().query("SELECT job_stages, query, error_message FROM job_facts WHERE " + job.row());
    stored.next();
    const bool is_query = job.job_type == "QUERY";
    const bool lacks_plan =
        is_query && !job.is_script && !job.cache_hit && (stored.is_null(0) || !job.finished());
    const bool lacks_text =
        (is_query && stored.is_null(1)) || (!job.error_reason.empty() && stored.is_null(2));
    if (!lacks_plan && !(wants_text && lacks_text)) return details;
    try {
      details =
          fetch_details(settings_, {job.location, job.project_id, job.job_id}, request_.progress);
      if (lacks_plan || settings_.store_query_text) {
        keep_details(reader_.store(), settings_, request_, job.row(), details);
        has_written_ = true;
      }
    } catch (const Error& error) {
      request_.progress("", std::nullopt);  // a cancellation is not a mere note
      notes_.push_back(
          fmt::format("The plan and text of {} may be missing: {}", job.job_id, error.what()));
    }
    return details;
  }

  Answer then(Reads command) {
    if (has_written_) newer_.emplace(reader_.store());
    Answer answer = command(reader(), request_);
    answer.notes.insert(answer.notes.end(), notes_.begin(), notes_.end());
    return answer;
  }

 private:
  bigquery::JobFetcher fetcher() const { return {reader_.store(), settings_, request_}; }

  // Returns whether the store may have changed. A failure becomes a note.
  bool fetch(const std::string& what, const std::function<bool()>& fetch_if_due) {
    try {
      if (!fetch_if_due()) return false;
      notes_.push_back(fmt::format("BigQuery was queried for {}.", what));
    } catch (const Error& error) {
      request_.progress("", std::nullopt);  // a cancellation is not a mere note
      notes_.push_back(fmt::format("BigQuery could not be queried for {}: {}", what, error.what()));
    }
    newer_.emplace(reader_.store());
    return true;
  }

  JobRecord stored_or_fetched(const std::string& name) {
    try {
      return diagnose::find_job(reader(), request_, name);
    } catch (const NotFoundError&) {
      const ReservationId parts = ReservationId::parse(name).value_or(
          ReservationId{request_.options.text("project").value_or(""),
                        canonical_location(request_.options.text("location").value_or("")), name});
      if (!fetcher().find({parts.location, parts.admin_project, parts.name})) throw;
    }
    newer_.emplace(reader_.store());
    return diagnose::find_job(reader(), request_, name);
  }

  store::Reader& reader_;
  std::optional<store::Reader> newer_;
  const Request& request_;
  bigquery::Settings settings_;
  std::vector<std::string> notes_;
  bool has_written_ = false;
};

// One job is judged against a typical run of its query, so that run's plan is needed too.
Answer with_plans(Reads command, store::Reader& reader, const Request& request) {
  if (!bigquery::is_configured(request.config)) return command(reader, request);
  Opener opener(reader, request);
  for (const std::string& name : request.arguments) {
    const JobRecord job = opener.find(name);
    opener.open(job, false);
    if (request.arguments.size() > 1) continue;
    const diagnose::Usual usual = read_usual(around_job(opener.reader(), request, job), job);
    if (usual.known()) opener.open(usual.typical(), false);
  }
  return opener.then(command);
}

// Sums tell a period's causes. Only the jobs that some of them name have to be fetched.
Answer explain_period(store::Reader& reader, const Request& request) {
  Answer from_store = diagnose::explain(reader, request);
  const auto names_jobs = [](const Row& row) {
    const std::string cause = to_text(row.front());
    return cause != "none" && cause != "queued";
  };
  if (!bigquery::is_configured(request.config) ||
      std::ranges::none_of(from_store.table.rows, names_jobs))
    return from_store;
  Opener opener(reader, request);
  opener.add_holders(analysis::Selection(reader, request));
  return opener.then(diagnose::explain);
}

void show(Record& facts, std::string_view name, const std::string& text) {
  if (!text.empty()) std::ranges::find(facts, name, &Record::value_type::first)->second = text;
}

}  // namespace

Answer open_job(store::Reader& reader, const Request& request) {
  if (!bigquery::is_configured(request.config)) return diagnose::job_detail(reader, request);
  Opener opener(reader, request);
  const auto details = opener.open(opener.find(request.arguments.at(0)), true);
  Answer answer = opener.then(diagnose::job_detail);
  auto& facts = std::get<Record>(answer.sections.front().content);
  show(facts, "query", details.query);
  show(facts, "error_message", details.error_message);
  return answer;
}

Answer open_and_explain(store::Reader& reader, const Request& request) {
  if (request.options.flag("offline")) return diagnose::explain(reader, request);
  if (request.arguments.empty()) return explain_period(reader, request);
  return with_plans(diagnose::explain, reader, request);
}

Answer open_and_compare(store::Reader& reader, const Request& request) {
  return with_plans(diagnose::compare, reader, request);
}

bool keeps_fetched_plans(const Command& command, const Config& config) {
  const Reads* run = std::get_if<Reads>(&command.run);
  return run != nullptr && bigquery::is_configured(config) &&
         (*run == open_job || *run == open_and_explain || *run == open_and_compare);
}

}  // namespace slotwise::app
