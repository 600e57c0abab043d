#include "base/write_behind.h"

#include <fcntl.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

namespace slotwise {

WriteBehind::WriteBehind(const std::string& path)
    : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {}

WriteBehind::~WriteBehind() { ::close(descriptor_); }

std::jthread WriteBehind::start() const {
  return std::jthread([this](const std::stop_token& stop) {
    constexpr std::chrono::milliseconds kPause{50};
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any stopped;
    while (!stopped.wait_for(lock, stop, kPause, [&] { return stop.stop_requested(); })) {
#ifdef __linux__
      // Linux tells each opener of a failure. Elsewhere this might take the news from the writer.
      ::fdatasync(descriptor_);
#endif
    }
  });
}

}  // namespace slotwise
