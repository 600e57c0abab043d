#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>

#include "model/steady_seconds.h"
#include "model/varint.h"

namespace slotwise::store {

// The `seconds` column of job_use. For each second: the change in slot-ms with a flag, a header if
// flagged, then perhaps its runnable units. The header holds the distance from the second before,
// two marks and the state. Most seconds follow one like them and need none. SteadySeconds are
// packed as their first, and then their count and any fractions.
constexpr uint64_t kStateBits = 3;
constexpr uint64_t kMarkOfRunnableUnits = 4;
constexpr uint64_t kMarkOfSteadySeconds = 8;
constexpr int kDistanceShift = 4;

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

  void add(const SteadySeconds& steady) {
    packed_.write(2 * kMostBytesInSecond, [&](VarintCursor& out) {
      const auto state = static_cast<uint8_t>(steady.state);
      if (steady.window.seconds() == 1) {
        return put_head(out, last_, {steady.window.from, steady.total_slot_ms(), state});
      }
      put_head(out, last_, {steady.window.from, steady.slot_ms, kMarkOfSteadySeconds | state});
      last_ = {steady.window.to - 1, steady.slot_ms, state};
      out.put(steady.window.seconds());
      out.put(steady.fraction);
      if (steady.fraction == 0) return;
      out.put(steady.carried);
      out.put(steady.denominator);
    });
  }

  std::string_view bytes() const { return packed_.bytes(); }

 private:
  static constexpr size_t kMostBytesInSecond = 3 * kLongestVarint;

  struct Last {
    Second second = 0;
    int64_t slot_ms = 0;
    uint64_t kind = 0;
  };

  static void put_head(VarintCursor& out, Last& last, const Last& now) {
    const bool has_header = now.second != last.second + 1 || now.kind != last.kind;
    out.put(zigzag(now.slot_ms - last.slot_ms) << 1 | (has_header ? 1 : 0));
    if (has_header) out.put(zigzag(now.second - last.second) << kDistanceShift | now.kind);
    last = now;
  }

  static void put(VarintCursor& out, Last& last, const JobSecond& used) {
    const uint64_t mark = used.runnable_units ? kMarkOfRunnableUnits : 0;
    put_head(out, last, {used.second, used.slot_ms, mark | static_cast<uint8_t>(used.state)});
    if (used.runnable_units) out.put(*used.runnable_units);
  }

  VarintWriter packed_;
  Last last_;
};

// Visits what is packed in a row of job_use, in time order. Damaged bytes give some seconds.
template <typename VisitSecond, typename VisitSteady>
void unpack_job_seconds(std::string_view packed, Second period, VisitSecond visit_second,
                        VisitSteady visit_steady) {
  JobSecond second{period};
  uint64_t header = 0;
  for (VarintReader reader(packed); !reader.done();) {
    const uint64_t flagged = reader.bits();
    second.slot_ms = after_change(second.slot_ms, flagged >> 1);
    if ((flagged & 1) != 0) {
      header = reader.bits();
      second.second += std::clamp(unzigzag(header >> kDistanceShift), -kForever, kForever);
      second.state = static_cast<JobState>(header & kStateBits);
      if ((header & kMarkOfSteadySeconds) != 0) {
        const Second end = second.second + std::clamp<Second>(reader.number(), 1, kQuarterHour);
        SteadySeconds steady{{second.second, end},
                             second.state,
                             std::min(second.slot_ms, kMostPackedAmount - 1),
                             reader.bits()};
        if (steady.fraction != 0) {
          steady.carried = reader.bits();
          steady.denominator = reader.bits();
        }
        visit_steady(steady);
        second.second = end - 1;
        continue;
      }
    } else {
      ++second.second;
    }
    second.runnable_units.reset();
    if ((header & kMarkOfRunnableUnits) != 0) second.runnable_units.emplace(reader.number());
    visit_second(second);
  }
}

template <typename Visit>
void for_each_job_second(SteadySeconds steady, Visit& visit) {
  for (Second second = steady.window.from; second < steady.window.to; ++second) {
    visit(JobSecond{second, steady.take_slot_ms(), steady.state});
  }
}

// Calls visit(const JobSecond&) for each second packed in a row of job_use, in time order.
template <typename Visit>
[[gnu::flatten]] void for_each_job_second(std::string_view packed, Second period, Visit visit) {
  unpack_job_seconds(packed, period, std::ref(visit),
                     [&](const SteadySeconds& steady) { for_each_job_second(steady, visit); });
}

}  // namespace slotwise::store
