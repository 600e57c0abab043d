#pragma once

#include <algorithm>
#include <string_view>

#include "model/job.h"
#include "model/varint.h"

namespace slotwise::store {

// The `seconds` column of job_use. For each second: its slot-ms with a flag, a header if flagged,
// then perhaps its runnable units. The header holds the distance from the second before, whether
// runnable units follow, and the state. Most seconds follow one like them and need none.
class JobSecondsPacker {
 public:
  // Starts afresh, and keeps its memory.
  void restart(Second period = 0) {
    packed_.clear();
    previous_ = period;
    kind_ = 0;
  }

  void add(const JobSecond& second) {
    const uint8_t kind = (second.runnable_units ? 4 : 0) | static_cast<uint8_t>(second.state);
    const bool has_header = second.second != previous_ + 1 || kind != kind_;
    packed_.put(static_cast<uint64_t>(second.slot_ms) << 1 | (has_header ? 1 : 0));
    if (has_header) packed_.put(zigzag(second.second - previous_) << 3 | kind);
    if (second.runnable_units) packed_.put(*second.runnable_units);
    previous_ = second.second;
    kind_ = kind;
  }

  std::string_view bytes() const { return packed_.bytes(); }

 private:
  VarintWriter packed_;
  Second previous_ = 0;
  uint8_t kind_ = 0;
};

// Calls visit(const JobSecond&) for each second packed in a row of job_use, in time order.
template <typename Visit>
void for_each_job_second(std::string_view packed, Second period, Visit visit) {
  JobSecond second{period};
  uint64_t header = 0;
  for (VarintReader reader(packed); !reader.done();) {
    const uint64_t flagged = reader.bits();
    second.slot_ms = static_cast<int64_t>(flagged >> 1);
    if ((flagged & 1) != 0) {
      header = reader.bits();
      second.second += std::clamp(unzigzag(header >> 3), -kForever, kForever);  // if damaged
      second.state = static_cast<JobState>(header & 3);
    } else {
      ++second.second;
    }
    second.runnable_units = (header & 4) != 0 ? std::optional(reader.number()) : std::nullopt;
    visit(second);
  }
}

}  // namespace slotwise::store
