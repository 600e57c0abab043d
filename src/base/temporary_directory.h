#pragma once

#include <string>

namespace slotwise {

// A new private directory, which is removed with its contents at the end of the scope.
class TemporaryDirectory {
 public:
  // Its name starts with `prefix`. Without a parent it goes in the system's place. Throws Error.
  explicit TemporaryDirectory(const std::string& prefix, const std::string& parent = {});
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace slotwise
