#include "base/temporary_directory.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.h"

namespace slotwise {

namespace fs = std::filesystem;

TemporaryDirectory::TemporaryDirectory(const std::string& prefix, const std::string& parent) {
  const fs::path place = parent.empty() ? fs::temp_directory_path() : fs::path(parent);
  path_ = place / (prefix + "XXXXXX");
  if (mkdtemp(path_.data()) == nullptr) {
    throw Error("cannot write in {}: {}", place.string(), std::strerror(errno));
  }
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace slotwise
