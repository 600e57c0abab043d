#pragma once

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace slotwise::store {

// Numbers each distinct list of texts, from 0.
class KeyNumbers {
 public:
  using Key = std::span<const std::string_view>;

  [[gnu::flatten]] uint32_t number(Key key) {
    auto found = keys_.find(key);
    if (found == keys_.end()) found = keys_.emplace(key.begin(), key.end()).first;
    return found - keys_.begin();
  }

  const std::vector<std::string>& key(uint32_t number) const { return keys_.values()[number]; }

 private:
  struct Hash {
    using is_transparent = void;
    using is_avalanching = void;

    uint64_t operator()(const auto& key) const {
      uint64_t hash = 0;
      for (const std::string_view text : key) {
        hash = hash * 31 + ankerl::unordered_dense::hash<std::string_view>()(text);
      }
      return hash;
    }
  };
  struct Equal {
    using is_transparent = void;

    bool operator()(const auto& one, const auto& other) const {
      return std::ranges::equal(one, other);
    }
  };

  ankerl::unordered_dense::set<std::vector<std::string>, Hash, Equal> keys_;
};

}  // namespace slotwise::store
