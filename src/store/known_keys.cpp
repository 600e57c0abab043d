#include "store/known_keys.h"

#include <utility>

#include "store/sql.h"
#include "store/stored_jobs.h"
#include "store/time_span.h"

namespace slotwise::store {

Window stored_creations(Connection& connection, const std::string& where) {
  return time_span(connection, "job_rows", "creation_time", where);
}

void KnownKeys::prepare(Window created) {
  constexpr size_t kMostKeysInGeneration = 1'500'000;  // about 30 MB
  // All at once, so that the waits for memory overlap.
  newer_.keys.insert(added_.begin(), added_.end());
  added_.clear();
  if (created.from < searched_from_) {
    searched_from_ = created.from;
    found_ = stored_creations(connection_, times_in("creation_time", {created.from, kForever}));
  }
  if (older_.created.to <= created.from || newer_.keys.size() > kMostKeysInGeneration) {
    widen(forgotten_, older_.created);
    std::swap(older_, newer_);
    newer_.keys.clear();
    newer_.created = {kForever, 0};
  }
}

Window KnownKeys::may_be_stored(int64_t key, Window created) const {
  if (const auto known = long_lived_.find(key); known != long_lived_.end()) {
    return {std::min(known->second, created.from), created.to};
  }
  const bool may_be = !found_.clip(created).empty() || !forgotten_.clip(created).empty() ||
                      older_.holds(key, created) || newer_.holds(key, created);
  return may_be ? created : Window{};
}

void KnownKeys::add(int64_t key, Second created) {
  added_.push_back(key);
  widen(newer_.created, {created, created + 1});
}

}  // namespace slotwise::store
