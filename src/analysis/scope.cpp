#include "analysis/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "model/reservation_id.h"
#include "store/file_scope.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

using Names = std::set<std::string, std::less<>>;

// How one location's jobs were read within the window.
struct Reach {
  bool by_file = false;
  bool by_folder = false;
  bool narrow = false;  // some of the time, only at folder or project scope
  Names projects;
};

Reach reach_in(const Selection& selection, std::string_view location) {
  Reach reach;
  WindowSet whole;
  WindowSet part;
  for (const auto& [source, windows] : store::coverage(selection.reader()).sources) {
    if (!view(source.view).is_job_view() || source.location != location) continue;
    const WindowSet read = windows.clip(selection.window);
    if (read.empty()) continue;
    reach.by_file |= store::is_file(source);
    reach.by_folder |= source.scope == "folder";
    const bool is_narrow = source.scope == "folder" || source.scope == "project";
    (is_narrow ? part : whole).add(read);
    if (is_narrow) reach.projects.insert(source.project_id);
  }
  reach.narrow = part.intersect(whole).seconds() < part.seconds();
  return reach;
}

const Names& projects_with_rows(store::Reader& reader) {
  return reader.cached<Names>("projects with rows", [&] {
    Names projects;
    store::Result rows = reader.query("SELECT DISTINCT project_id FROM use_by_project");
    while (rows.next()) projects.emplace(rows.text(0));
    return projects;
  });
}

}  // namespace

Names partly_read_reservations(const Selection& selection, std::vector<std::string>& notes) {
  Names partly_read;
  Names silent_projects;
  std::map<std::string, Reach> reaches;
  for (const std::string& id : known_reservations(selection.reader())) {
    const auto parsed = ReservationId::parse(id);
    if (!parsed) continue;
    const auto [place, added] = reaches.try_emplace(parsed->location);
    if (added) place->second = reach_in(selection, parsed->location);
    const Reach& reach = place->second;

    bool has_assignment = false;
    for (const AssignmentSpan& assignment : selection.capacity().assignments) {
      if (assignment.reservation_id != id || assignment.window.clip(selection.window).empty())
        continue;
      has_assignment = true;
      const bool to_project = assignment.assignee_type == "PROJECT";
      const bool has_rows =
          to_project && projects_with_rows(selection.reader()).contains(assignment.assignee_id);
      // Which projects a folder holds is not known, except from their rows.
      const bool was_read = to_project && (reach.projects.contains(assignment.assignee_id) ||
                                           (reach.by_folder && has_rows));
      if (reach.narrow && !was_read) partly_read.insert(id);
      if (reach.by_file && to_project && !has_rows) silent_projects.insert(assignment.assignee_id);
    }
    if (reach.narrow && !has_assignment && selection.capacity().assignments.empty()) {
      partly_read.insert(id);
    }
  }

  if (!partly_read.empty()) {
    notes.push_back(fmt::format(
        "The use of {} is at least what is shown: assignments may reach projects that sync did not "
        "read. Sync at organization scope to see them.",
        name_some({partly_read.begin(), partly_read.end()})));
  }
  if (!silent_projects.empty()) {
    notes.push_back(fmt::format(
        "These assigned projects have no rows, so they were idle or the export left them out: {}.",
        name_some({silent_projects.begin(), silent_projects.end()}, 10)));
  }
  return partly_read;
}

}  // namespace slotwise::analysis
