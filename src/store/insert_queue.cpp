#include "store/insert_queue.h"

#include <algorithm>

namespace slotwise::store {
namespace {

// Enough to share the cost of a statement, and few enough to be given back soon.
constexpr size_t kMostChunksInLot = 16;

// Moves up to `count` chunks of this table out of `chunks`, from the front.
RowChunks take(RowChunks& chunks, const TableLayout& table, size_t count) {
  RowChunks taken;
  for (auto& chunk : chunks) {
    if (taken.size() < count && &chunk->table() == &table) taken.push_back(std::move(chunk));
  }
  std::erase(chunks, nullptr);
  return taken;
}

}  // namespace

std::unique_ptr<RowChunk> InsertQueue::exchange(std::unique_ptr<RowChunk> filled) {
  const std::shared_ptr<const TableLayout> table = filled->shared_table();
  std::unique_lock lock(mutex_);
  bytes_waiting_ += filled->bytes();
  waiting_.push_back(std::move(filled));
  changed_.notify_all();
  wait_for_at_most(lock, kMostBytesWaiting);
  RowChunks spare = take(spare_, *table, 1);
  lock.unlock();
  return spare.empty() ? std::make_unique<RowChunk>(table) : std::move(spare.front());
}

void InsertQueue::wait() {
  std::unique_lock lock(mutex_);
  wait_for_at_most(lock, 0);
}

void InsertQueue::wait_for_at_most(std::unique_lock<std::mutex>& lock, size_t bytes) {
  changed_.wait(lock, [&] { return failure_ || bytes_waiting_ <= bytes; });
  if (failure_) std::rethrow_exception(failure_);
}

void InsertQueue::insert_all(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !waiting_.empty() && !failure_; }) &&
         !stop.stop_requested()) {
    RowChunks lot = take(waiting_, waiting_.front()->table(), kMostChunksInLot);
    lock.unlock();
    std::exception_ptr failure;
    try {
      insert_chunks(connection_, lot);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    for (auto& chunk : lot) {
      bytes_waiting_ -= chunk->bytes();
      chunk->clear();
      spare_.push_back(std::move(chunk));
    }
    changed_.notify_all();
  }
}

}  // namespace slotwise::store
