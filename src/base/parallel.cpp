#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace slotwise {

void run_in_parallel(size_t count, const std::function<void(size_t)>& work) {
  static thread_local bool is_worker = false;
  const size_t threads = std::min<size_t>(count, std::thread::hardware_concurrency());
  std::atomic<size_t> next = 0;
  const auto take_work = [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  };
  if (is_worker || threads <= 1) return take_work();

  std::vector<std::future<void>> workers(threads);
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      is_worker = true;
      take_work();
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace slotwise
