#pragma once

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>

namespace slotwise::store {

using Key = std::span<const std::string_view>;

// Numbers each distinct list of texts, from 0.
class KeyNumbers {
 public:
  [[gnu::flatten]] uint32_t number(Key key) {
    const auto found = keys_.find(key);
    return found != keys_.end() ? found - keys_.begin() : add(key);
  }
  Key key(uint32_t number) const { return keys_.values()[number]; }

 private:
  struct Hash {
    using is_avalanching = void;

    uint64_t operator()(Key key) const {
      uint64_t hash = 0;
      for (const std::string_view text : key) {
        hash = hash * 31 + ankerl::unordered_dense::hash<std::string_view>()(text);
      }
      return hash;
    }
  };
  struct Equal {
    bool operator()(Key one, Key other) const { return std::ranges::equal(one, other); }
  };

  [[gnu::noinline]] uint32_t add(Key key) {
    std::pmr::polymorphic_allocator<> room(memory_.get());
    auto* const texts = room.allocate_object<std::string_view>(key.size());
    for (size_t index = 0; index < key.size(); ++index) {
      char* const letters = room.allocate_object<char>(key[index].size());
      std::construct_at(texts + index, letters, key[index].copy(letters, key[index].size()));
    }
    keys_.emplace(texts, key.size());
    return keys_.size() - 1;
  }

  std::unique_ptr<std::pmr::monotonic_buffer_resource> memory_ =
      std::make_unique<std::pmr::monotonic_buffer_resource>();
  ankerl::unordered_dense::set<Key, Hash, Equal> keys_;
};

}  // namespace slotwise::store
