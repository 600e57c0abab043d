#pragma once

#include <string>
#include <string_view>

#include "base/time.h"

namespace slotwise {

// An IANA time zone. A wall-clock time is a local date and time counted as if it were UTC.
class Zone {
 public:
  Zone() = default;                                              // UTC
  explicit Zone(std::string_view name);                          // throws UsageError
  static Zone pacific() { return Zone("America/Los_Angeles"); }  // of Google's invoices

  Second wall_clock(Second time) const;
  // The first moment at which the clock shows `wall_clock` or later.
  Second from_wall_clock(Second wall_clock) const;

  Second day_start(Second time) const { return add_days(time, 0); }
  // The start of the local day that lies `days` after the one holding `time`.
  Second add_days(Second time, int64_t days) const;
  // The start of the local month that lies `months` after the one holding `time`.
  Second add_months(Second time, int months) const;
  std::string day(Second time) const { return format_day(wall_clock(time)); }

  // Reads a day or a time given to an option. Without an offset it is local. Throws UsageError.
  Micros parse_option(std::string_view option, std::string_view text) const;

 private:
  const void* zone_ = nullptr;  // std::chrono::time_zone, whose header is slow to compile
};

}  // namespace slotwise
