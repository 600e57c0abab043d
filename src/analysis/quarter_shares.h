#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/buckets.h"
#include "store/database.h"

namespace slotwise::analysis {

// Splits slot time that is kept by quarter of an hour as its reservation's demand falls into the
// buckets within `window`. The parts of all of a reservation's rows add up to its demand exactly.
class QuarterShares {
 public:
  QuarterShares(store::Connection& connection, const Buckets& buckets, Window window);

  // `place` is the location followed by the reservation ID. Each part has a time in its bucket.
  std::vector<std::pair<Second, int64_t>> split(Second quarter, std::string_view place,
                                                int64_t slot_ms);

 private:
  struct Quarter {
    int64_t slot_ms = 0;
    int64_t split_slot_ms = 0;
    std::vector<std::pair<Second, int64_t>> parts;
  };

  std::map<std::pair<Second, std::string>, Quarter> quarters_;
};

}  // namespace slotwise::analysis
