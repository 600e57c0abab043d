#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string_view>

namespace slotwise::cli {

// Shows on stderr the work that has lasted over a second: a terminal gets one line that is
// redrawn, and a log gets a line every five seconds. Any thread may call it.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine() { clear(); }

  void show(std::string_view activity, std::optional<double> fraction);
  void clear();

 private:
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_update_;
  bool is_terminal_;
  bool is_drawn_ = false;
};

}  // namespace slotwise::cli
