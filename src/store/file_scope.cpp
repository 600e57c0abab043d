#include "store/file_scope.h"

#include <fmt/format.h>

#include "base/text.h"

namespace slotwise::store {

std::string file_scope(const std::vector<std::string>& missing_columns) {
  if (missing_columns.empty()) return std::string(kFileScope);
  return fmt::format("{} without {}", kFileScope, join(missing_columns, ", "));
}

}  // namespace slotwise::store
