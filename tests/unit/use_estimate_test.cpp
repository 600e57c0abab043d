#include "model/use_estimate.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

namespace slotwise {
namespace {

// By the end of each second, the use is that of the line through the job's sample, rounded down.
TEST(UseEstimate, FollowsTheLineThroughItsSamples) {
  for (unsigned seed = 1; seed <= 300; ++seed) {
    std::mt19937_64 random(seed);
    const auto pick = [&](int64_t count) { return static_cast<int64_t>(random() % count); };
    const Micros start = to_micros(20'000 * kDay) + pick(kMicrosPerSecond);
    const int64_t sampled_ms = 1 + pick(seed % 3 == 0 ? 900 : 60'000);
    const Micros sampled = start + sampled_ms * 1000;
    const Micros end = sampled + 1 + pick(to_micros(kMinute));
    const int64_t total = 1 + pick(seed % 2 == 0 ? 50 : 1'000'000'000'000'000);
    const int64_t by_sample = pick(total);
    const std::string timeline =
        fmt::format(R"([{{"elapsed_ms":{},"total_slot_ms":{}}}])", sampled_ms, by_sample);
    const auto used_by = [&](Micros time) -> __int128 {
      if (time >= end) return total;
      if (time < sampled) return __int128{by_sample} * (time - start) / (sampled - start);
      return by_sample + __int128{total - by_sample} * (time - sampled) / (end - sampled);
    };

    std::vector<JobSecond> seconds;
    estimate_seconds({.timeline = timeline,
                      .creation_time = start,
                      .start_time = start,
                      .end_time = end,
                      .total_slot_ms = total},
                     end, seconds);
    int64_t used = 0;
    for (const JobSecond& second : seconds) {
      used += second.slot_ms;
      ASSERT_TRUE(used == used_by(to_micros(second.second + 1))) << "seed " << seed;
    }
    EXPECT_EQ(used, total) << "seed " << seed;
  }
}

}  // namespace
}  // namespace slotwise
