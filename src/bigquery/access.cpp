#include "bigquery/access.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/resources.h"
#include "base/text.h"
#include "model/capacity.h"

namespace slotwise::bigquery {
namespace {

constexpr std::string_view kViewer = "roles/bigquery.resourceViewer";
constexpr std::string_view kJobUser = "roles/bigquery.jobUser";

std::vector<Grant> all_grants(const Settings& settings) {
  Grant jobs = grant_to_read(job_view(settings, ""));
  std::vector<Grant> grants{grant_to_run_queries(settings), jobs};
  jobs.permission = "bigquery.jobs.get";
  grants.push_back(jobs);
  for (const std::string& project : settings.admin_projects) {
    for (const std::string_view name :
         {view(ViewId::reservations).name, view(ViewId::capacity_commitments).name,
          view(ViewId::assignments).name, kProjectOptions}) {
      grants.push_back(grant_to_read({project, "", name}));
    }
  }
  return grants;
}

std::string stored_fields(const View& declared, const Settings& settings) {
  std::vector<std::string> names;
  for (const Field& field : declared.fields) {
    const bool describes_job = field.job_text != nullptr || field.job_number != nullptr;
    const bool is_of_second = field.path == "state" || field.path == "reservation_id";
    if (declared.id == ViewId::jobs_timeline && describes_job && !is_of_second) continue;
    if (field.path == "timeline") continue;  // JOBS_TIMELINE tells the same, by the second
    if (field.has(kSecret) && !settings.store_query_text) continue;
    const bool is_hashed = field.path == "user_email" && !settings.user_hash_key_file.empty();
    const bool is_on_demand =
        field.has(kLarge) && !std::ranges::contains(copied_job_fields(settings), &field);
    names.push_back(fmt::format("{}{}", field.path,
                                is_hashed      ? " (as a keyed hash)"
                                : is_on_demand ? " (once the job is opened)"
                                               : ""));
  }
  return fmt::format("- {}: {}", declared.name, join(names, ", "));
}

}  // namespace

std::string Grant::place() const {
  return level == "project" ? "project " + project
                            : fmt::format("the {} of project {}", level, project);
}

std::string Grant::command(const std::string& principal) const {
  std::string member = "MEMBER";
  if (!principal.empty()) {
    member =
        (principal.ends_with(".gserviceaccount.com") ? "serviceAccount:" : "user:") + principal;
  }
  const std::string ancestor = fmt::format(
      "\"$(gcloud projects get-ancestors {} --format='value(id,type)' | awk '$2 == \"{}\" {{print "
      "$1; exit}}')\"",
      project, level);
  return fmt::format("gcloud {}{}s add-iam-policy-binding {} --member={} --role={}",
                     level == "folder" ? "resource-manager " : "", level,
                     level == "project" ? project : ancestor, member, role);
}

Grant grant_to_run_queries(const Settings& settings) {
  return {"bigquery.jobs.create", kJobUser, "project", settings.project};
}

Grant grant_to_read(const ViewAddress& view) {
  if (!view.scope.empty()) return {"bigquery.jobs.listAll", kViewer, view.scope, view.project};
  if (view.name == kProjectOptions)
    return {"bigquery.config.get", kJobUser, "project", view.project};
  std::string_view permission = "bigquery.reservationAssignments.list";
  if (view.name.starts_with("RESERVATION")) permission = "bigquery.reservations.list";
  if (view.name.starts_with("CAPACITY")) permission = "bigquery.capacityCommitments.list";
  return {permission, kViewer, "project", view.project};
}

std::string access_statement(const Settings& settings) {
  std::vector<std::string> rows;
  std::vector<std::string_view> permissions;
  for (const Grant& grant : all_grants(settings)) {
    rows.push_back(fmt::format("| {} | {} | {} |", grant.permission, grant.place(), grant.role));
    if (!std::ranges::contains(permissions, grant.permission))
      permissions.push_back(grant.permission);
  }
  std::vector<std::string> fields;
  for (const View& declared : all_views()) fields.push_back(stored_fields(declared, settings));
  fields.push_back(
      fmt::format("- {}: {}, {}", kProjectOptions, kFluidScalingOption, kFairnessOption));
  return fmt::format(
      fmt::runtime(resource("data/access.md.in")), fmt::arg("grants", join(rows, "\n")),
      fmt::arg("permissions", join(permissions, ",")), fmt::arg("endpoint", settings.endpoint),
      fmt::arg("fields", join(fields, "\n")),
      fmt::arg("secrets",
               settings.store_query_text
                   ? "are stored, because store_query_text is on"
                   : "are never stored. They are fetched for display when someone opens a job"));
}

}  // namespace slotwise::bigquery
