#include "store/coverage.h"

#include <algorithm>

namespace slotwise::store {

WindowSet Coverage::jobs(std::string_view location) const {
  WindowSet covered;
  for (const auto& [source, windows] : sources) {
    if (view(source.view).is_job_view() && (location.empty() || source.location == location)) {
      covered.add(windows);
    }
  }
  return covered;
}

std::vector<std::string> Coverage::job_locations() const {
  std::vector<std::string> locations;
  for (const auto& [source, windows] : sources) {
    if (view(source.view).is_job_view() && !std::ranges::contains(locations, source.location)) {
      locations.push_back(source.location);
    }
  }
  return locations;
}

WindowSet Coverage::capacity(ViewId id, std::string_view location,
                             std::string_view admin_project) const {
  WindowSet covered;
  for (const auto& [source, windows] : sources) {
    if (source.view == id && source.location == location &&
        (source.project_id.empty() || source.project_id == admin_project)) {
      covered.add(windows);
    }
  }
  return covered;
}

Coverage read_coverage(Connection& connection) {
  Coverage all;
  for (Result rows = connection.query("SELECT * FROM coverage ORDER BY ALL"); rows.next();) {
    const Source source{find_view(rows.text(0))->id, std::string(rows.text(1)),
                        std::string(rows.text(2)), std::string(rows.text(3))};
    if (all.sources.empty() || all.sources.back().source != source) all.sources.push_back({source});
    all.sources.back().windows.add({rows.integer(4), rows.integer(5)});
  }
  return all;
}

const Coverage& coverage(Reader& reader) {
  return reader.cached<Coverage>("coverage", [&] { return read_coverage(reader); });
}

std::vector<std::string> stored_locations(Connection& connection) {
  std::string sql = "SELECT location FROM coverage UNION SELECT location FROM peak_hours";
  for (const char* table :
       {"snapshots", "reservation_runs", "reservation_log", "commitment_log", "assignment_log"}) {
    sql += std::string(" UNION SELECT location FROM ") + table;
  }
  std::vector<std::string> locations;
  for (Result rows = connection.query(sql + " ORDER BY 1"); rows.next();) {
    if (!rows.is_null(0)) locations.emplace_back(rows.text(0));
  }
  return locations;
}

}  // namespace slotwise::store
