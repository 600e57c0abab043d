#pragma once

#include <string>
#include <string_view>

#include "bigquery/queries.h"

namespace slotwise::bigquery {

// A permission, where it is needed, and the predefined role that holds it.
struct Grant {
  std::string_view permission;
  std::string_view role;
  std::string level;    // organization, folder or project
  std::string project;  // the project itself, or one inside the folder or organization

  std::string place() const;
  // The gcloud command. `principal` is an address, or empty if unknown.
  std::string command(const std::string& principal) const;
};

Grant grant_to_run_queries(const Settings& settings);
Grant grant_to_read(const ViewAddress& view);

// For a security review: the permissions, every host contacted and every field stored. Markdown.
std::string access_statement(const Settings& settings);

}  // namespace slotwise::bigquery
