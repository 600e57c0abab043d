#pragma once

#include <cstddef>
#include <functional>

namespace slotwise {

// Calls work(0) to work(count - 1) on all cores, and rethrows an exception of any of them.
// A call from within such work runs on its own thread alone.
void run_in_parallel(size_t count, const std::function<void(size_t)>& work);

}  // namespace slotwise
