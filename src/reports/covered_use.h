#pragma once

#include <map>
#include <vector>

#include "analysis/use.h"
#include "base/units.h"

namespace slotwise::reports {

using Key = std::vector<std::string>;

// Use by group and bucket, with what it takes to give its means over covered time alone.
class CoveredUse {
 public:
  // `top` keeps that many groups and sums the rest.
  CoveredUse(const analysis::Selection& selection, std::vector<analysis::Dimension> dimensions,
             const analysis::Buckets& buckets, std::optional<int64_t> top = std::nullopt);

  const analysis::Use& use() const { return use_; }

  // A group that names a location, or a reservation, has that location's coverage.
  const std::vector<Second>& covered_seconds(const Key& key = {});
  // Null where nothing is covered. Use that an export shows outside its coverage is left out.
  Value mean_slots(const Key& key, size_t bucket, int64_t slot_ms);
  int64_t uncovered_slot_ms(const Key& key, size_t bucket) const;

 private:
  const analysis::Selection& selection_;
  std::vector<analysis::Dimension> dimensions_;
  const analysis::Buckets& buckets_;
  analysis::Use use_;
  std::map<std::string, std::vector<Second>> seconds_by_location_;
  std::map<size_t, std::map<Key, int64_t>> uncovered_slot_ms_;
};

std::vector<std::string> with_key_columns(std::vector<std::string> before,
                                          const std::vector<analysis::Dimension>& dimensions,
                                          const std::vector<std::string>& after);
void append_key(Row& row, const Key& key);

}  // namespace slotwise::reports
