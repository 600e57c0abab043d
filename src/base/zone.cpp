#include "base/zone.h"

#include <chrono>

#include "base/error.h"

namespace slotwise {
namespace {

namespace chrono = std::chrono;

const chrono::time_zone& rules(const void* zone) {
  return *static_cast<const chrono::time_zone*>(zone);
}

}  // namespace

Zone::Zone(std::string_view name) {
  if (name == "UTC") return;
  try {
    zone_ = chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    throw UsageError("'{}' is not a time zone; use a name such as UTC or Europe/Paris", name);
  }
}

Second Zone::wall_clock(Second time) const {
  if (zone_ == nullptr) return time;
  return time + rules(zone_).get_info(chrono::sys_seconds(chrono::seconds(time))).offset.count();
}

Second Zone::from_wall_clock(Second wall_clock) const {
  if (zone_ == nullptr) return wall_clock;
  const chrono::local_seconds local{chrono::seconds(wall_clock)};
  return rules(zone_).to_sys(local, chrono::choose::earliest).time_since_epoch().count();
}

Second Zone::add_days(Second time, int64_t days) const {
  return from_wall_clock(floor_to(wall_clock(time), kDay) + days * kDay);
}

Second Zone::add_months(Second time, int months) const {
  const chrono::year_month_day date(chrono::sys_days(chrono::days(wall_clock(time) / kDay)));
  const chrono::sys_days first((date.year() / date.month() + chrono::months(months)) / 1);
  return from_wall_clock(first.time_since_epoch().count() * kDay);
}

Micros Zone::parse_option(std::string_view option, std::string_view text) const {
  const auto parsed = parse_time(text);
  if (!parsed || parsed->wall_clock < 0) {
    throw UsageError("--{}: '{}' is not a day or a time; write 2026-03-02 or 2026-03-02T10:00:00Z",
                     option, text);
  }
  if (parsed->utc_offset) return parsed->utc();
  return to_micros(from_wall_clock(to_second(parsed->wall_clock))) +
         parsed->wall_clock % kMicrosPerSecond;
}

}  // namespace slotwise
