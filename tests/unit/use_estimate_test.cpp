#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "store/job_use_rows.h"

namespace slotwise {
namespace {

// As a reader of job_use finds them.
std::vector<JobSecond> stored_seconds(const Job& job) {
  store::UseRows use;
  store::RowCounts counts;
  use.build({.job = job}, job.end_time.value(), counts);
  std::vector<JobSecond> seconds;
  for (const store::UseRow& row : use.rows()) {
    int64_t slot_ms = 0;
    store::for_each_job_second(row.seconds.bytes(), row.period, [&](const JobSecond& second) {
      EXPECT_EQ(floor_to(second.second, kQuarterHour), row.period);
      slot_ms += second.slot_ms;
      seconds.push_back(second);
    });
    EXPECT_EQ(row.slot_ms, slot_ms);
  }
  return seconds;
}

// By the end of each second, the use is that of the line through the job's sample, rounded down.
TEST(UseEstimate, FollowsTheLineThroughItsSamples) {
  for (unsigned seed = 1; seed <= 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const auto pick = [&](int64_t count) { return static_cast<int64_t>(random() % count); };
    const auto length = [&](Second most) {
      return seed % 7 == 0 ? to_micros(pick(most)) : pick(to_micros(most));
    };
    const Second longest = seed % 5 == 0 ? kHour : kMinute;
    const Micros created = to_micros(20'000 * kDay - kMinute) + length(kMinute);
    const Micros start = created + length(longest);
    const int64_t sampled_ms = 1 + pick(seed % 3 == 0 ? 900 : longest * 1000);
    const Micros sampled = start + sampled_ms * 1000;
    const Micros end = seed % 7 == 0 ? to_micros(to_second(sampled) + 1) + length(longest)
                                     : sampled + 1 + length(longest);
    const int64_t total = 1 + pick(seed % 2 == 0 ? 50 : 1'000'000'000'000'000);
    const int64_t by_sample = pick(total);
    const std::string timeline =
        fmt::format(R"([{{"elapsed_ms":{},"total_slot_ms":{}}}])", sampled_ms, by_sample);
    const auto used_by = [&](Micros time) -> __int128 {
      if (time <= start) return 0;
      if (time >= end) return total;
      if (time < sampled) return __int128{by_sample} * (time - start) / (sampled - start);
      return by_sample + __int128{total - by_sample} * (time - sampled) / (end - sampled);
    };
    const auto state_at = [&](Micros time) {
      if (time <= start) return JobState::pending;
      return time <= end ? JobState::running : JobState::done;
    };

    int64_t used = 0;
    Second next = to_second(created);
    for (const JobSecond& second : stored_seconds({.timeline = timeline,
                                                   .creation_time = created,
                                                   .start_time = start,
                                                   .end_time = end,
                                                   .total_slot_ms = total})) {
      ASSERT_EQ(second.second, next++);
      used += second.slot_ms;
      ASSERT_TRUE(used == used_by(to_micros(next)));
      ASSERT_EQ(second.state, state_at(to_micros(next)));
    }
    EXPECT_EQ(next, to_second(end - 1) + 1);
    EXPECT_EQ(used, total);
  }
}

}  // namespace
}  // namespace slotwise
