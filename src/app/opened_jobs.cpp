#include "app/opened_jobs.h"

#include <algorithm>

#include "base/error.h"
#include "bigquery/opened_job.h"
#include "diagnose/diagnose.h"
#include "diagnose/usual.h"

namespace slotwise::app {
namespace {

using diagnose::JobRecord;

class Opener {
 public:
  Opener(store::Reader& reader, const Request& request)
      : reader_(reader),
        request_(request),
        settings_(bigquery::read_settings({.config = request.config, .now = request.now})) {}

  // Gives what it fetched, secrets included. A failure becomes a note.
  bigquery::JobDetails open(const JobRecord& job, bool wants_text) {
    bigquery::JobDetails details;
    if (job.project_id.empty() || !std::ranges::contains(settings_.locations, job.location))
      return details;
    auto stored =
        reader_.query("SELECT job_stages, query, error_message FROM job_facts WHERE " + job.row());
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

  Answer then(Reads command) const {
    std::optional<store::Reader> newer;
    if (has_written_) newer.emplace(reader_.store());
    Answer answer = command(newer ? *newer : reader_, request_);
    answer.notes.insert(answer.notes.end(), notes_.begin(), notes_.end());
    return answer;
  }

 private:
  store::Reader& reader_;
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
    const JobRecord job = diagnose::find_job(reader, request, name);
    opener.open(job, false);
    if (request.arguments.size() > 1) continue;
    const diagnose::Usual usual = read_usual(around_job(reader, request, job), job);
    if (usual.known()) opener.open(usual.typical(), false);
  }
  return opener.then(command);
}

void show(Table& facts, std::string_view column, const std::string& text) {
  if (!text.empty()) facts.rows.front()[facts.find_column(column).value()] = text;
}

}  // namespace

Answer open_job(store::Reader& reader, const Request& request) {
  if (!bigquery::is_configured(request.config)) return diagnose::job_detail(reader, request);
  Opener opener(reader, request);
  const auto details =
      opener.open(diagnose::find_job(reader, request, request.arguments.at(0)), true);
  Answer answer = opener.then(diagnose::job_detail);
  show(answer.table, "query", details.query);
  show(answer.table, "error_message", details.error_message);
  return answer;
}

Answer open_and_explain(store::Reader& reader, const Request& request) {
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
