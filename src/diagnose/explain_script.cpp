// A script does no work itself, so its longest statements are explained.

#include <fmt/format.h>

#include "base/text.h"
#include "diagnose/explanation.h"

namespace slotwise::diagnose {
namespace {

constexpr size_t kStatementsExplained = 5;

void merge_statement(Explanation part, const JobRecord& statement, Explanation& script) {
  for (Cause& cause : part.causes) {
    cause.evidence =
        fmt::format("Statement {}: {} {}", statement.job_id, part.headline, cause.evidence);
    script.add(std::move(cause));
  }
  if (!part.causes.empty()) script.notes.append_range(part.notes);
  if (script.competitors.rows.empty()) script.competitors = std::move(part.competitors);
}

}  // namespace

Explanation explain_script(const analysis::Selection& selection, const JobRecord& script) {
  const Usual usual = read_usual(selection, script);
  Explanation result = Explanation::of_run(script, usual);
  std::vector<JobRecord> statements = read_children(selection, script);
  std::erase_if(statements, [](const JobRecord& job) { return job.is_script; });
  std::ranges::sort(statements, {}, [](const JobRecord& job) { return job.created - job.until; });
  if (statements.size() > kStatementsExplained) {
    result.notes.push_back(
        fmt::format("Only the {} longest of the script's {} statements were examined.",
                    kStatementsExplained, statements.size()));
    statements.resize(kStatementsExplained);
  }
  result.without_cause = statements.empty()
                             ? "It is a script, and none of its statements is stored."
                             : "Nothing that is stored shows its statements being held up.";
  for (const JobRecord& statement : statements) {
    merge_statement(explain_job(selection, statement), statement, result);
  }
  if (const double wait = unusual_wait(script, usual); wait > 0) {
    const Cause queued{
        "queued", wait,
        fmt::format("It waited {} in the queue.", readable_duration(script.queue_seconds()))};
    result.add(queued);
  }
  return result;
}

}  // namespace slotwise::diagnose
