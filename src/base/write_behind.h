#pragma once

#include <string>
#include <thread>

namespace slotwise {

// Sends a file's new pages to the disk while its writer goes on, which shortens the writer's own
// last fsync. That fsync is still needed, and reports any failure. It acts only on Linux.
class WriteBehind {
 public:
  // Its end drops this process's fcntl locks on the file, so it should outlive the writer's.
  explicit WriteBehind(const std::string& path);
  WriteBehind(const WriteBehind&) = delete;
  WriteBehind& operator=(const WriteBehind&) = delete;
  ~WriteBehind();

  // Until the thread is stopped.
  [[nodiscard]] std::jthread start() const;

 private:
  int descriptor_;
};

}  // namespace slotwise
