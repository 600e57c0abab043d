#include <fmt/format.h>

#include "base/text.h"
#include "diagnose/diagnose.h"
#include "diagnose/plan.h"
#include "diagnose/slot_use.h"
#include "diagnose/usual.h"
#include "model/job.h"

namespace slotwise::diagnose {
namespace {

constexpr size_t kMostChildren = 1000;

Record details_of(store::Reader& reader, const JobRecord& job, const Plan& plan) {
  const Table texts = reader.table("SELECT error_message, query FROM job_facts WHERE " + job.row());
  return {
      {"job_type", text_or_null(job.job_type)},
      {"priority", text_or_null(job.priority)},
      {"start_time", job.started ? Value(Time{*job.started}) : Value()},
      {"end_time", job.finished() ? Value(Time{job.until}) : Value()},
      {"total_bytes_billed", or_null(job.bytes_billed)},
      {"shuffle_bytes", or_null(plan.total(&Stage::shuffle_bytes))},
      {"spilled_bytes", or_null(plan.total(&Stage::spilled_bytes))},
      {"contention_share", or_null(read_job_use(reader, job).contention_share())},
      {"cache_hit", job.cache_hit},
      {"parent_job_id", text_or_null(job.parent_job_id)},
      {"query_hash", text_or_null(job.query_hash)},
      {"labels", text_or_null(readable_labels(job.labels))},
      {"destination_table", text_or_null(job.destination_table)},
      {"referenced_tables", text_or_null(join(split(job.referenced_tables, ','), ", "))},
      {"error_message", texts.at(0, "error_message")},
      {"query", texts.at(0, "query")},
  };
}

}  // namespace

Answer job_detail(store::Reader& reader, const Request& request) {
  const JobRecord job = find_job(reader, request, request.arguments.at(0));
  const analysis::Selection selection = around_job(reader, request, job);
  const Plan plan = read_plan(reader, job);
  Answer answer{job_table({job})};
  std::vector<JobRecord> children;
  if (job.is_script) children = read_children(selection, job);
  if (children.size() > kMostChildren) {
    answer.notes.push_back(
        fmt::format("Only the first {} of the script's {} statements are listed.", kMostChildren,
                    children.size()));
    children.resize(kMostChildren);
  }
  answer.sections = {{"details", details_of(reader, job, plan)},
                     {"stages", stage_table(plan)},
                     {"children", job_table(children)},
                     {"runs", job_table(read_nearby_runs(selection, job))}};
  selection.over({selection.window.from - kRecent, selection.window.to})
      .note_missing_jobs(answer.notes);
  return answer;
}

}  // namespace slotwise::diagnose
