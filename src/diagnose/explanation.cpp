#include "diagnose/explanation.h"

#include "base/error.h"
#include "base/text.h"
#include "diagnose/diagnose.h"

namespace slotwise::diagnose {
namespace {

std::string headline_of(const JobRecord& job, const Usual& usual) {
  const std::string took = readable_duration(job.queue_seconds() + job.run_seconds().value_or(0));
  const std::string usually =
      usual.known() ? ", usually " + readable_duration(usual.queue_seconds + usual.run_seconds)
                    : "";
  if (!job.finished()) return fmt::format("Unfinished after {}{}.", took, usually);
  if (job.error_reason.empty()) return fmt::format("Took {}{}.", took, usually);
  return fmt::format("Failed ({}) after {}{}.", job.error_reason, took, usually);
}

Record summary_of(const JobRecord& job, const Usual& usual) {
  const auto known = [&](double value) { return usual.known() ? Value(value) : Value(); };
  return {{"job_id", job.job_id},
          {"project_id", text_or_null(job.project_id)},
          {"queue_seconds", job.queue_seconds()},
          {"usual_queue_seconds", known(usual.queue_seconds)},
          {"run_seconds", or_null(job.run_seconds())},
          {"usual_run_seconds", known(usual.run_seconds)},
          {"total_slot_ms", or_null(job.slot_ms)},
          {"usual_total_slot_ms", or_null(usual.slot_ms)},
          {"avg_slots", or_null(job.avg_slots())},
          {"usual_avg_slots", or_null(usual.avg_slots())},
          {"total_bytes_processed", or_null(job.bytes_processed)},
          {"usual_total_bytes_processed", or_null(usual.bytes_processed)},
          {"usual_runs", std::ssize(usual.runs)},
          {"typical_job_id", usual.known() ? Value(usual.typical().job_id) : Value()}};
}

}  // namespace

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string times(double ratio) { return readable_number(std::round(10 * ratio) / 10) + " times"; }

Explanation Explanation::of_run(const JobRecord& job, const Usual& usual) {
  return {
      .headline = headline_of(job, usual), .summary = summary_of(job, usual), .notes = usual.notes};
}

void Explanation::add(Cause cause) {
  const auto same = std::ranges::find(causes, cause.name, &Cause::name);
  if (same == causes.end()) {
    causes.push_back(std::move(cause));
  } else {
    same->seconds += cause.seconds;
  }
}

Answer Explanation::answer() && {
  std::ranges::stable_sort(causes, std::greater{}, &Cause::seconds);
  Answer answer{{{"cause", "delay_seconds", "evidence"}}};
  for (std::string& note : notes) {
    if (!std::ranges::contains(answer.notes, note)) answer.notes.push_back(std::move(note));
  }
  for (const Cause& cause : causes) {
    answer.table.rows.push_back({std::string(cause.name), cause.seconds, cause.evidence});
  }
  if (causes.empty()) answer.table.rows.push_back({"none", Value(), without_cause});
  Value& first = answer.table.rows.front().back();
  first = std::string(trim(headline + " " + to_text(first)));
  answer.sections = {{"competitors", std::move(competitors)}, {"summary", std::move(summary)}};
  return answer;
}

Answer explain(store::Reader& reader, const Request& request) {
  const Options& options = request.options;
  const bool has_period = options.has("from") || options.has("last");
  if (request.arguments.empty()) {
    if (!options.has("reservation") || !has_period) {
      throw UsageError("explain needs a job, or --reservation with --from and --to");
    }
    if (options.has("project")) {
      throw UsageError("--project picks a job; a period is explained for a whole reservation");
    }
    return explain_period(analysis::Selection(reader, request)).answer();
  }
  if (has_period || options.has("to") || options.has("reservation")) {
    throw UsageError("explain takes a job, or --reservation with a period, but not both");
  }
  const JobRecord job = find_job(reader, request, request.arguments.front());
  return explain_job(around_job(reader, request, job), job).answer();
}

}  // namespace slotwise::diagnose
