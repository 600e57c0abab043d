#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "model/job.h"
#include "model/varint.h"

namespace slotwise::store {

// The `seconds` column of job_use. For each second: the change in slot-ms with a flag, a header if
// flagged, then perhaps its runnable units. The header holds the distance from the second before,
// whether runnable units follow, and the state. Most seconds follow one like them and need none.
class JobSecondsPacker {
 public:
  // Starts afresh, and keeps its memory.
  void restart(Second period = 0) {
    packed_.clear();
    last_ = {period};
  }

  void add(const JobSecond& second) {
    packed_.write(kMostBytesInSecond, [&](VarintCursor& out) { put(out, last_, second); });
  }

  void add(std::span<const JobSecond> seconds) {
    // A few at a time, because the room for the worst case is kept.
    constexpr size_t kSecondsAtOnce = 32;
    Last last = last_;
    while (!seconds.empty()) {
      const auto some = seconds.first(std::min(seconds.size(), kSecondsAtOnce));
      packed_.write(some.size() * kMostBytesInSecond, [&](VarintCursor& out) {
        for (const JobSecond& second : some) put(out, last, second);
      });
      seconds = seconds.subspan(some.size());
    }
    last_ = last;
  }

  std::string_view bytes() const { return packed_.bytes(); }

 private:
  static constexpr size_t kMostBytesInSecond = 3 * kLongestVarint;

  struct Last {
    Second second = 0;
    int64_t slot_ms = 0;
    uint64_t kind = 0;
  };

  static void put(VarintCursor& out, Last& last, const JobSecond& used) {
    const Last now{used.second, used.slot_ms,
                   (used.runnable_units ? 4U : 0U) | static_cast<uint8_t>(used.state)};
    const bool has_header = now.second != last.second + 1 || now.kind != last.kind;
    out.put(zigzag(now.slot_ms - last.slot_ms) << 1 | (has_header ? 1 : 0));
    if (has_header) out.put(zigzag(now.second - last.second) << 3 | now.kind);
    if (now.kind >= 4) out.put(used.runnable_units.value_or(0));
    last = now;
  }

  VarintWriter packed_;
  Last last_;
};

// Calls visit(const JobSecond&) for each second packed in a row of job_use, in time order.
template <typename Visit>
void for_each_job_second(std::string_view packed, Second period, Visit visit) {
  JobSecond second{period};
  uint64_t header = 0;
  for (VarintReader reader(packed); !reader.done();) {
    const uint64_t flagged = reader.bits();
    second.slot_ms = after_change(second.slot_ms, flagged >> 1);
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
