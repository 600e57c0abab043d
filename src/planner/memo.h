#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace slotwise::planner {

// Results by key, for any thread. One that asks for a result being made waits for it.
template <typename Key, typename Result>
class Memo {
 public:
  // Everything is forgotten once there are more than `most` results.
  template <typename Make>
  Result get(const Key& key, size_t most, Make make) {
    std::unique_lock lock(mutex_);
    if (entries_.size() > most && !entries_.contains(key)) entries_.clear();
    std::shared_ptr<Entry>& known = entries_[key];
    if (!known) known = std::make_shared<Entry>();
    const std::shared_ptr<Entry> entry = known;
    lock.unlock();

    const std::scoped_lock making(entry->mutex);
    if (!entry->result) entry->result = make();
    return *entry->result;
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<Result> result;
  };

  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Entry>> entries_;
};

}  // namespace slotwise::planner
