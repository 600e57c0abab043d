#pragma once

#include <span>
#include <string_view>

namespace slotwise {

// A file compiled into the binary, named by its path: "sql/…", "data/…" or "web/…".
struct Resource {
  std::string_view name;
  std::string_view content;
};

std::span<const Resource> all_resources();
const Resource* find_resource(std::string_view name);
std::string_view resource(std::string_view name);  // it must exist

}  // namespace slotwise
