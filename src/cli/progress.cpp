#include "cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "output/format.h"

namespace slotwise::cli {

using namespace std::chrono_literals;

ProgressLine::ProgressLine()
    : next_update_(std::chrono::steady_clock::now() + 1s),
      is_terminal_(isatty(STDERR_FILENO) == 1) {}

void ProgressLine::show(std::string_view activity, std::optional<double> fraction) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_update_) return;
  next_update_ = now + (is_terminal_ ? 100ms : 5000ms);
  const std::string line =
      (fraction ? fmt::format("{:3.0f}% ", *fraction * 100) : "") + output::printable(activity);
  // A line that wrapped could not be redrawn.
  std::fputs((is_terminal_ ? fmt::format("\r{:.79}\x1b[K", line) : line + "\n").c_str(), stderr);
  is_drawn_ = is_terminal_;
}

void ProgressLine::clear() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace slotwise::cli
