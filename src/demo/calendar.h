#pragma once

#include "base/time.h"

namespace slotwise::demo {

constexpr Second clock_time(int hour, int minute = 0) { return hour * kHour + minute * kMinute; }

constexpr int weekday(Second time) { return (time / kDay + 3) % 7; }  // 0 is Monday
constexpr bool is_weekend(Second time) { return weekday(time) >= 5; }

// The demo's days, which are UTC days.
class Calendar {
 public:
  explicit Calendar(Second now) : now_(now) {}

  Second now() const { return now_; }
  Window window() const { return {days_ago(kDays), now_}; }
  Second days_ago(int days) const { return floor_to(now_, kDay) - days * kDay; }

  // Counting back from 0, the last one before today. Up to 3, it lies within the last seven days.
  Second workday(int index) const {
    Second day = days_ago(0);
    while (index >= 0) {
      day -= kDay;
      if (!is_weekend(day)) --index;
    }
    return day;
  }

  // The company's size, which is 1 today.
  double growth(Second time) const { return 1 - kDailyGrowth * (now_ - time) / kDay; }

 private:
  static constexpr int kDays = 45;
  static constexpr double kDailyGrowth = 0.004;

  Second now_;
};

}  // namespace slotwise::demo
