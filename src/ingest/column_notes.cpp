#include "ingest/column_notes.h"

#include <fmt/format.h>

#include "base/text.h"

namespace slotwise::ingest {
namespace {

struct Loss {
  std::string_view path;
  std::string_view effect;
};

constexpr Loss kLosses[] = {
    {"total_slot_ms", "`daily`, `hourly` and `utilization` show no use"},
    {"start_time", "`jobs` has no queue or run times"},
    {"end_time", "`jobs` has no run times"},
    {"reservation_id", "every job counts as on-demand, and `utilization` shows no use"},
    {"project_id", "`--by project` is empty, unless --project names it"},
    {"state", "`timeline` has no running or pending jobs"},
    {"user_email", "`--by user` is empty"},
    {"job_type", "`--by job_type` is empty"},
    {"labels", "`--by label` is empty"},
    {"error_result.reason", "`errors` is empty"},
    {"total_bytes_billed", "`bill` has no on-demand cost"},
    {"query_info.query_hashes.normalized_literals", "`queries` is empty"},
    {"slot_capacity", "`utilization` and `bill` have no baseline"},
    {"autoscale.max_slots", "`utilization` and `simulate` know of no autoscaling limit"},
    {"period_autoscale_slot_seconds", "`bill` cannot use the autoscaled slots that were charged"},
    {"slot_count", "`daily` and `bill` have no committed slots"},
    {"commitment_plan", "`bill` cannot price the commitments"},
    {"action", "deletions cannot be told from other changes"},
    {"edition", "capacity is taken to be Enterprise"},
    {"assignee_id", "`assignments` names no assignee"},
};

bool matters(const View& view, std::string_view path) {
  if (!view.find(path)) return false;
  if (path == "state") return view.id == ViewId::jobs_timeline;
  if (view.is_job_view()) return path != "edition";
  return path != "user_email" && path != "labels" && path != "project_id" && path != "job_type" &&
         path != "reservation_id";
}

}  // namespace

std::vector<std::string> missing_column_notes(const View& view, const ColumnSet& columns,
                                              const ColumnSet& other_job_view) {
  const auto has = [&](std::string_view path) {
    if (holds(columns | other_job_view, path)) return true;
    if (path == "total_slot_ms") return holds(other_job_view, "period_slot_ms");
    return path.ends_with("_time") && holds(other_job_view, fmt::format("job_{}", path));
  };
  std::vector<std::string> notes;
  if (view.is_job_view() && !has("statement_type")) {
    notes.push_back(fmt::format(
        "{} has no statement_type, so scripts cannot be excluded: unless the query left them out, "
        "their slot time and bytes count twice.",
        view.name));
  }
  std::vector<std::string> losses;
  for (const auto& [path, effect] : kLosses) {
    if (matters(view, path) && !has(path)) losses.push_back(fmt::format("{} ({})", path, effect));
  }
  if (!losses.empty()) notes.push_back(fmt::format("{} has no {}.", view.name, join(losses, "; ")));
  return notes;
}

}  // namespace slotwise::ingest
