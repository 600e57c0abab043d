#include <fmt/format.h>

#include "analysis/selection.h"
#include "analysis/window_options.h"
#include "base/text.h"
#include "model/job.h"
#include "reports/reports.h"
#include "reports/row_limit.h"
#include "store/sql.h"

namespace slotwise::reports {
namespace {

using namespace analysis;

const std::vector<std::string> kColumns = {"job_id",
                                           "project_id",
                                           "user_email",
                                           "reservation_id",
                                           "job_type",
                                           "state",
                                           "creation_time",
                                           "start_time",
                                           "end_time",
                                           "total_slot_ms",
                                           "total_bytes_processed",
                                           "queue_seconds",
                                           "run_seconds",
                                           "avg_slots",
                                           "avg_slots_since_creation",
                                           "location",
                                           "statement_type",
                                           "parent_job_id",
                                           "error_reason",
                                           "error_message",
                                           "labels"};

std::string state_test(const std::string& given) {
  const std::string state = to_upper(given);
  if (state == "FAILED") return "error_reason IS NOT NULL";
  if (parse_job_state(state) == JobState::unknown) {
    throw UsageError("--state: '{}' is not PENDING, RUNNING, DONE or FAILED", given);
  }
  return "state = " + store::quoted(state);
}

std::string where(const Selection& selection) {
  const Options& options = selection.request().options;
  std::vector<std::string> tests{store::times_in("creation_time", selection.window),
                                 selection.where(Rows::jobs)};
  if (const auto search = options.text("search")) {
    const std::string_view text = trim(*search);
    // The console shows an ID as project:location.id.
    const std::string_view id = text.contains(':') ? text.substr(text.rfind('.') + 1) : text;
    tests.push_back(fmt::format(
        "(contains(job_id, {0}) OR CASE WHEN contains(labels, {1}) THEN "
        "contains(array_to_string(json_extract_string(labels, '$.*'), chr(10)), {1}) END)",
        store::quoted(id), store::quoted(text)));
  }
  std::vector<std::string> states = options.all("state");
  for (std::string& state : states) state = state_test(state);
  if (!states.empty()) tests.push_back("(" + join(states, " OR ") + ")");
  if (options.has("reason")) tests.push_back(store::is_in("error_reason", options.all("reason")));
  if (const auto type = options.text("statement-type")) {
    tests.push_back("statement_type = " + store::quoted(to_upper(*type)));
  }
  return join(tests, " AND ");
}

}  // namespace

Answer jobs(store::Reader& reader, const Request& request) {
  const Options& options = request.options;
  Selection selection(reader, request);
  // Someone with a job's ID rarely knows its day.
  if (options.has("search") && !has_window_option(options) && !stored_window(reader).empty()) {
    selection.window = stored_window(reader);
  }
  const std::string matches = where(selection);
  store::Result counts =
      reader.query("SELECT count(*), count(*) FILTER (NOT listed) FROM job_facts WHERE " + matches);
  counts.next();
  const int64_t total = counts.integer(0);
  const int64_t offset = options.count("offset").value_or(0);
  const int64_t limit = std::min(total, options.count("limit").value_or(total));
  refuse_too_many(std::min(limit, total - offset), kColumns.size());

  const auto order = options.sort_order(kColumns);
  Answer answer = selection.answer(kColumns);
  answer.paged = true;
  answer.sections.push_back({"total_rows", Value(total)});
  store::Result rows = reader.query(store::sql_file(
      "reports/jobs",
      {{"columns", join(kColumns, ", ")},
       {"where", matches},
       {"now", std::to_string(request.now)},
       {"order", order ? kColumns[order->column] + (order->descending ? " DESC" : "")
                       : "creation_time DESC"},
       {"page", fmt::format("LIMIT {} OFFSET {}", limit, offset)}}));
  while (rows.next()) {
    answer.table.rows.push_back(rows.row());
    answer.table.rows.back().back() = text_or_null(readable_labels(rows.text(kColumns.size() - 1)));
  }
  selection.note_missing_jobs(answer.notes);
  if (counts.integer(1) > 0) {
    answer.notes.push_back(fmt::format(
        "Only JOBS_TIMELINE tells of {}: their slot time is the sum of the stored seconds.",
        counted(counts.integer(1), "job")));
  }
  return answer;
}

}  // namespace slotwise::reports
