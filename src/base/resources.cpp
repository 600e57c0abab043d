#include "base/resources.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace slotwise {

const Resource* find_resource(std::string_view name) {
  const auto resources = all_resources();
  const auto found = std::ranges::find(resources, name, &Resource::name);
  return found == resources.end() ? nullptr : &*found;
}

std::string_view resource(std::string_view name) {
  const Resource* found = find_resource(name);
  if (found == nullptr) throw std::logic_error("no resource " + std::string(name));
  return found->content;
}

}  // namespace slotwise
