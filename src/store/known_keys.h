#pragma once

#include <ankerl/unordered_dense.h>

#include <string>
#include <vector>

#include "store/database.h"

namespace slotwise::store {

// When the stored jobs that `where` picks were created.
Window stored_creations(Connection& connection, const std::string& where);

// Tells which keys cannot be in job_facts, as a job's or a parent's. Asking DuckDB would mean
// waiting for it to catch up, so the keys that were written of late are kept.
class KnownKeys {
 public:
  explicit KnownKeys(Connection& connection) : connection_(connection) {}

  void prepare(Window created);  // for questions about jobs that were created within it
  // When rows with this key may have been created, about then. Empty if there are none.
  Window may_be_stored(int64_t key, Window created) const;
  void add(int64_t key, Second created);
  // It may be a script with children so late that they would not look for it.
  void add_long_lived(int64_t key, Second created) { long_lived_[key] = created; }

 private:
  struct Generation {
    ankerl::unordered_dense::set<int64_t> keys;
    Window created{kForever, 0};

    bool holds(int64_t key, Window within) const {
      return !created.clip(within).empty() && keys.contains(key);
    }
  };

  Connection& connection_;
  Second searched_from_ = kForever;
  Window found_;  // when the jobs were created that the store had from then on
  Window forgotten_{kForever, 0};
  Generation older_;
  Generation newer_;
  std::vector<int64_t> added_;  // since prepare()
  ankerl::unordered_dense::map<int64_t, Second> long_lived_;
};

}  // namespace slotwise::store
