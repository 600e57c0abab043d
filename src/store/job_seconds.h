#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "model/job.h"
#include "model/varint.h"

namespace slotwise::store {

// The `seconds` column of job_use. For each second: a header (its distance from the one before,
// whether runnable units follow, its state), its slot-ms, then perhaps its runnable units.
class JobSecondsPacker {
 public:
  explicit JobSecondsPacker(Second period = 0) : previous_(period) {}

  void add(const JobSecond& second) {
    put_varint(bytes_, zigzag(second.second - previous_) << 3 | (second.runnable_units ? 4 : 0) |
                           static_cast<uint64_t>(second.state));
    put_varint(bytes_, second.slot_ms);
    if (second.runnable_units) put_varint(bytes_, *second.runnable_units);
    previous_ = second.second;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  Second previous_;
};

// Calls visit(const JobSecond&) for each second packed in a row of job_use, in time order.
template <typename Visit>
void for_each_job_second(std::string_view packed, Second period, Visit visit) {
  JobSecond second{period};
  for (VarintReader reader(packed); !reader.done();) {
    const uint64_t header = reader.bits();
    second.second += std::clamp(unzigzag(header >> 3), -kForever, kForever);  // if damaged
    second.state = static_cast<JobState>(header & 3);
    second.slot_ms = reader.number();
    second.runnable_units = (header & 4) != 0 ? std::optional(reader.number()) : std::nullopt;
    visit(second);
  }
}

}  // namespace slotwise::store
