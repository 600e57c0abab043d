#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "store/row_chunk.h"

namespace slotwise::store {

// Inserts chunks on a thread of its own, so that DuckDB compresses rows while the caller makes the
// next ones. DuckDB runs one statement of a transaction at a time, so all its tables share a queue.
class InsertQueue {
 public:
  explicit InsertQueue(Connection& connection) : connection_(connection) {}

  // Gives an empty chunk for the same table. Waits while the queue is full.
  std::unique_ptr<RowChunk> exchange(std::unique_ptr<RowChunk> filled);
  // Until every chunk is in its table. Both throw what an insert threw.
  void wait();
  // Whether DuckDB has enough to go on with while the caller does something else.
  bool is_stocked() const { return bytes_waiting_ >= kMostBytesWaiting / 8; }

 private:
  static constexpr size_t kMostBytesWaiting = size_t{128} << 20;

  void insert_all(const std::stop_token& stop);
  void wait_for_at_most(std::unique_lock<std::mutex>& lock, size_t bytes);

  Connection& connection_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  RowChunks waiting_;
  RowChunks spare_;
  std::atomic<size_t> bytes_waiting_ = 0;  // or being inserted
  std::exception_ptr failure_;
  std::jthread thread_{[this](const std::stop_token& stop) { insert_all(stop); }};
};

}  // namespace slotwise::store
