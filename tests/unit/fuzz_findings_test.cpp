// Inputs that tests/fuzz/parsers.cpp rules out.

#include <gtest/gtest.h>

#include "base/time.h"
#include "model/reservation_id.h"

namespace slotwise {
namespace {

TEST(FuzzFindings, AReservationIdNeedsALocation) {
  EXPECT_FALSE(ReservationId::parse("admin:\v.etl"));
  EXPECT_FALSE(ReservationId::parse("admin:region-.etl"));
}

TEST(FuzzFindings, ALengthOfTimeFitsInMicroseconds) { EXPECT_FALSE(parse_duration("2000000000w")); }

}  // namespace
}  // namespace slotwise
