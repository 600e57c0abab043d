#include "analysis/filter_values.h"

#include <fmt/format.h>

#include <array>

#include "analysis/teams.h"
#include "base/text.h"
#include "store/coverage.h"
#include "store/sql.h"

namespace slotwise::analysis {

namespace {

bool is_stored(store::Reader& reader, std::string_view column, const std::string& value) {
  return std::ranges::any_of(std::array{"job_counts", "use_rows"}, [&](const char* view) {
    return reader.integer(fmt::format("SELECT 1 FROM {} WHERE {} = {} LIMIT 1", view, column,
                                      store::quoted(value))) != 0;
  });
}

void note_unknown_teams(const Selection& selection, std::vector<std::string>& notes) {
  const std::vector<Config> rules = selection.request().config.tables("teams");
  if (rules.empty() && std::ranges::contains(selection.request().options.list("by"), "team")) {
    notes.push_back(
        fmt::format("The configuration has no [[teams]], so every job is {}.", kUnmapped));
  }
  for (const std::string& team : selection.filters.teams) {
    const auto names_it = [&](const Config& rule) { return rule.text("name") == team; };
    if (team == kUnmapped || std::ranges::any_of(rules, names_it)) continue;
    notes.push_back(fmt::format("No [[teams]] rule of the configuration is named '{}'.", team));
  }
}

}  // namespace

std::vector<std::string> selected_job_locations(const Selection& selection) {
  std::vector<std::string> locations = store::coverage(selection.reader()).job_locations();
  std::erase_if(locations, [&](const std::string& location) {
    return !allows(selection.filters.locations, location);
  });
  return locations;
}

void note_unmatched_filters(const Selection& selection, std::vector<std::string>& notes) {
  const auto check = [&](std::string_view column, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (is_stored(selection.reader(), column, value)) continue;
      notes.push_back(fmt::format("No stored job has the {} '{}'.", column, value));
    }
  };
  check("project_id", selection.filters.projects);
  check("user_email", selection.filters.users);
  check("job_type", selection.filters.job_types);
  check("query_hash", selection.filters.query_hashes);
  note_unknown_teams(selection, notes);
}

std::string label_sql(std::string_view key) {
  std::string pointer = "/";
  for (const char letter : key) {
    pointer += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string(1, letter);
  }
  return fmt::format("json_extract_string(labels, {})", store::quoted(pointer));
}

}  // namespace slotwise::analysis
