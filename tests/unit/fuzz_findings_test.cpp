// Inputs that tests/fuzz/parsers.cpp rules out.

#include <gtest/gtest.h>

#include "base/time.h"
#include "model/reservation_id.h"
#include "store/job_seconds.h"

namespace slotwise {
namespace {

TEST(FuzzFindings, AReservationIdNeedsALocation) {
  EXPECT_FALSE(ReservationId::parse("admin:\v.etl"));
  EXPECT_FALSE(ReservationId::parse("admin:region-.etl"));
  EXPECT_FALSE(ReservationId::parse("admin:U\2S.etl"));
}

TEST(FuzzFindings, ALengthOfTimeFitsInMicroseconds) { EXPECT_FALSE(parse_duration("2000000000w")); }

TEST(FuzzFindings, DamagedSecondsDoNotOverflow) {
  VarintWriter packed;
  for (int step = 0; step < 20; ++step) {
    packed.put(zigzag(int64_t{1} << 59) << 3);
    packed.put(0);
    packed.put(1);
    packed.put(zigzag(int64_t{1} << 57) << store::kDistanceShift | store::kMarkOfSteadySeconds);
    packed.put(uint64_t{1} << 62);
    packed.put(0);
  }
  store::for_each_job_second(packed.bytes(), 0,
                             [](const JobSecond& seen) { EXPECT_GT(seen.second, 0); });
}

TEST(FuzzFindings, DamagedSteadySecondsCanBePackedAgain) {
  store::for_each_job_second(
      "\3[@[", 0, [](const JobSecond& seen) { EXPECT_LE(seen.slot_ms, kMostPackedAmount); });
}

}  // namespace
}  // namespace slotwise
