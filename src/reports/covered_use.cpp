#include "reports/covered_use.h"

#include <algorithm>

#include "analysis/missing_columns.h"
#include "model/reservation_id.h"

namespace slotwise::reports {

using namespace analysis;

CoveredUse::CoveredUse(const Selection& selection, std::vector<Dimension> dimensions,
                       const Buckets& buckets, std::optional<int64_t> top)
    : selection_(selection),
      dimensions_(std::move(dimensions)),
      buckets_(buckets),
      use_(top ? read_top_use(selection, dimensions_, buckets, *top)
               : read_use(selection, dimensions_, buckets)) {
  const WindowSet covered = covered_with(selection, store::kSlotTimeColumn);
  for (const auto& [bucket, gap] : buckets.partial_gaps(covered)) {
    for (const UseGroup& group : read_use(selection, dimensions_, Buckets::whole(gap)).groups) {
      const bool is_kept = !top || std::ranges::contains(use_.groups, group.key, &UseGroup::key);
      uncovered_slot_ms_[bucket][is_kept ? group.key : use_.groups.back().key] += group.slot_ms;
    }
  }
}

const std::vector<Second>& CoveredUse::covered_seconds(const Key& key) {
  std::string location;
  for (size_t index = 0; index < key.size() && key[index] != kOther; ++index) {
    if (dimensions_[index].name == "location") location = key[index];
    if (dimensions_[index].name != "reservation") continue;
    if (const auto id = ReservationId::parse(key[index])) location = id->location;
  }
  const auto [place, added] = seconds_by_location_.try_emplace(location);
  if (added) {
    const WindowSet covered = covered_with(selection_, store::kSlotTimeColumn, location);
    for (size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
      place->second.push_back(covered.seconds_in(buckets_[bucket]));
    }
  }
  return place->second;
}

int64_t CoveredUse::uncovered_slot_ms(const Key& key, size_t bucket) const {
  const auto by_key = uncovered_slot_ms_.find(bucket);
  if (by_key == uncovered_slot_ms_.end()) return 0;
  const auto found = by_key->second.find(key);
  return found == by_key->second.end() ? 0 : found->second;
}

Value CoveredUse::mean_slots(const Key& key, size_t bucket, int64_t slot_ms) {
  return ratio(static_cast<double>(slot_ms - uncovered_slot_ms(key, bucket)),
               static_cast<double>(covered_seconds(key)[bucket] * 1000));
}

std::vector<std::string> with_key_columns(std::vector<std::string> before,
                                          const std::vector<Dimension>& dimensions,
                                          const std::vector<std::string>& after) {
  for (const Dimension& dimension : dimensions) before.push_back(dimension.column);
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

void append_key(Row& row, const Key& key) {
  for (const std::string& text : key) row.push_back(text_or_null(text));
}

}  // namespace slotwise::reports
