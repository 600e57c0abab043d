#pragma once

#include <map>

#include "model/varint.h"
#include "store/hour_sum.h"
#include "store/key_numbers.h"

namespace slotwise::store {

// Adds up rows of job_use, which may come in any order, into hours of demand.
class JobDemand {
 public:
  uint32_t number(std::string_view location, std::string_view reservation_id) {
    return reservations_.number(std::array{location, reservation_id});
  }
  void add(Second period, uint32_t reservation_number, std::string_view edition,
           std::string_view packed_seconds);

  // Visits and forgets the hours that start before `end`, in order of time, location and
  // reservation. Seconds outside `window` are left out.
  void drain(Second end, Window window, const DemandVisitor& visit);

 private:
  static constexpr size_t kUsualBytes = 768;

  // They stay packed, because an hour of sums is large and a long job has many.
  struct Rows {
    std::string edition;
    VarintWriter packed{kUsualBytes};  // for each, its period's place in the hour and its seconds
  };

  std::span<const DemandSecond> sum(Second hour, const Rows& rows, Window window);

  KeyNumbers reservations_;
  std::map<Second, ankerl::unordered_dense::map<uint32_t, Rows>> hours_;
  HourSum sum_;
  std::vector<DemandSecond> room_ = std::vector<DemandSecond>(kHour);
};

}  // namespace slotwise::store
