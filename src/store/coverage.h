#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/window_set.h"
#include "model/views.h"
#include "store/store.h"

namespace slotwise::store {

constexpr std::string_view kFileScope = "file";

// What a read of a view could see.
struct Source {
  ViewId view;
  std::string location;
  std::string scope;       // file, organization, folder or project
  std::string project_id;  // the admin project, or the project that sets the scope; may be empty

  auto operator<=>(const Source&) const = default;
};

struct SourceCoverage {
  Source source;
  WindowSet windows;
};

struct Coverage {
  std::vector<SourceCoverage> sources;

  // When either job view was read: in one location, or in any if `location` is empty.
  WindowSet jobs(std::string_view location = {}) const;
  std::vector<std::string> job_locations() const;
  // When a capacity view was read for an admin project. A file without rows names none.
  WindowSet capacity(ViewId id, std::string_view location, std::string_view admin_project) const;
};

const Coverage& coverage(Reader& reader);
Coverage read_coverage(Connection& connection);
// Every location that the store has rows or coverage for.
std::vector<std::string> stored_locations(Connection& connection);

}  // namespace slotwise::store
