#include "base/time.h"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "base/window_set.h"
#include "base/zone.h"

namespace slotwise {
namespace {

constexpr Second kMarch2 = 1'772'409'600;  // 2026-03-02T00:00:00Z

TEST(Time, ReadsEachSpellingOfOneMoment) {
  for (const char* text : {"2026-03-02T10:00:07.5Z", "2026-03-02 10:00:07.500000 UTC",
                           "2026-03-02 03:00:07.500-07", "2026-03-02T15:30:07.5+05:30",
                           "2026-03-02 15:30:07.5 +0530", "2026-03-02 10:00:07.500000000001"}) {
    ASSERT_TRUE(parse_time(text)) << text;
    EXPECT_EQ(parse_time(text)->utc(), to_micros(kMarch2 + 10 * kHour + 7) + 500'000) << text;
  }
}

TEST(Time, RefusesWhatIsNoTime) {
  for (const char* text : {"", "2026-02-30", "2026-03-02T24:00", "02/03/2026", "2026-03-02 10"}) {
    EXPECT_FALSE(parse_time(text)) << text;
  }
}

TEST(Time, PrintsAFractionOnlyWhereThereIsOne) {
  EXPECT_EQ(format_time(to_micros(kMarch2 + 7)), "2026-03-02T00:00:07Z");
  EXPECT_EQ(format_time(to_micros(kMarch2) + 120'000), "2026-03-02T00:00:00.120Z");
  EXPECT_EQ(format_time(to_micros(kMarch2) + 5), "2026-03-02T00:00:00.000005Z");
}

TEST(Zone, TheDayThatClocksGoForwardHas23Hours) {
  const Zone zone = Zone::pacific();
  const Second start = to_second(zone.parse_option("from", "2026-03-08"));
  EXPECT_EQ(start, kMarch2 + 6 * kDay + 8 * kHour);
  EXPECT_EQ(zone.add_days(start, 1) - start, 23 * kHour);
}

TEST(WindowSet, AgreesWithASetOfSeconds) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    WindowSet set;
    std::bitset<64> seconds;
    for (int added = 0; added < 6; ++added) {
      const Second from = random() % 56;
      const Window window{from, from + static_cast<Second>(random() % 8)};
      set.add(window);
      for (Second second = window.from; second < window.to; ++second) seconds.set(second);
    }
    EXPECT_EQ(set.seconds(), seconds.count());
    EXPECT_EQ(set.size(), (seconds & ~(seconds << 1)).count());
    const WindowSet gaps = set.gaps({0, 64});
    for (Second second = 0; second < 64; ++second)
      EXPECT_NE(gaps.contains(second), seconds[second]);
  }
}

}  // namespace
}  // namespace slotwise
