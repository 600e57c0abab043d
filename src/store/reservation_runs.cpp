#include "store/reservation_runs.h"

#include <algorithm>
#include <map>

#include "base/window_set.h"
#include "model/capacity_seconds.h"
#include "store/appender.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

enum MinutesColumn : uint8_t { kStarts, kDetails, kSettings };
constexpr size_t kBaseline = 4;  // among the settings

using TimesBySettings = std::map<Row, std::vector<Window>>;

bool changes_baseline(const std::vector<CapacityRun>& runs) {
  Second seconds = 0;
  for (const CapacityRun& run : runs) seconds += run.seconds;
  if (seconds != kMinute) return false;
  const auto first = runs.front().first.slots_assigned;
  const auto last = runs.back().first.slots_assigned;
  return first && last && first != last;
}

void add_minutes(const Result& alike, TimesBySettings& times) {
  Row settings = alike.row(kSettings);
  const auto add = [&](Second offset, Second length) {
    std::vector<Window>& windows = times[settings];
    for (const Micros start : alike.integers(kStarts)) {
      const Second from = floor_to(to_second(start), kMinute) + offset;
      windows.push_back({from, from + length});
    }
  };
  const std::vector<CapacityRun> runs = unpack_capacity_runs(alike.text(kDetails));
  if (!changes_baseline(runs)) return add(0, kMinute);
  const Value of_minute = settings[kBaseline];
  for (const CapacityRun& run : runs) {
    settings[kBaseline] = run.first.slots_assigned ? *run.first.slots_assigned : of_minute;
    add(run.first.second_of_minute, run.seconds);
  }
}

}  // namespace

void rebuild_reservation_runs(Connection& connection, Window days) {
  TimesBySettings times;
  for (Result rows = connection.query(
           sql_file("store/minutes_by_settings", {{"minutes", times_in("period_start", days)}}));
       rows.next();) {
    add_minutes(rows, times);
  }

  std::multimap<Window, const Row*> runs;
  for (auto& [settings, windows] : times) {
    if (!std::ranges::is_sorted(windows)) std::ranges::sort(windows);
    WindowSet joined;
    for (const Window window : windows) joined.add(window);
    for (Window rest : joined) {
      while (!rest.empty()) {
        const Second midnight = floor_to(rest.from, kDay) + kDay;
        runs.emplace(rest.clip({rest.from, midnight}), &settings);
        rest.from = midnight;
      }
    }
  }

  connection.execute("DELETE FROM reservation_runs WHERE " + seconds_in("from_second", days));
  Appender table(connection, "reservation_runs");
  for (const auto& [window, settings] : runs) {
    table.add(window.from).add(window.to).add_values(*settings).end_row();
  }
  table.finish();
}

}  // namespace slotwise::store
