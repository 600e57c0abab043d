#include "store/rollups.h"

#include <fmt/format.h>

#include <future>
#include <map>

#include "base/text.h"
#include "store/appender.h"
#include "store/demand_packing.h"
#include "store/distribution.h"
#include "store/hour_sum.h"
#include "store/sql.h"
#include "store/use_rollups.h"

namespace slotwise::store {
namespace {

void clear(Connection& connection, std::string_view table, Window window) {
  connection.execute(fmt::format("DELETE FROM {} WHERE {}", table, seconds_in("period", window)));
}

void rebuild_use(Connection& connection, const UseRollup& rollup, Window window) {
  clear(connection, rollup.table, window);
  connection.execute(sql_file("store/sum_use", {{"table", rollup.table},
                                                {"grain", std::to_string(rollup.grain)},
                                                {"keys", join(rollup.keys, ", ")},
                                                {"source", rollup.summed_from},
                                                {"window", seconds_in("period", window)}}));
}

void rebuild_demand_hours(Connection& connection, Window window) {
  connection.execute("DELETE FROM demand_hours WHERE NOT is_kept(location, period) AND " +
                     seconds_in("period", window));
  Appender hours(connection, "demand_hours");
  scan_demand_of_jobs(connection, window, "true",
                      [&](const DemandHour& demand) { append_demand(hours, demand); });
  hours.finish();
}

// Fills peak_hours and demand_days from the hours of demand, given in order of time and location.
class DemandSummaries {
 public:
  explicit DemandSummaries(Connection& connection)
      : peaks_(connection, "peak_hours"), days_(connection, "demand_days") {}

  void add(const DemandHour& demand) {
    if (demand.hour != hour_ || demand.location != location_) end_location();
    if (demand.hour != hour_) end_hour();
    if (demand.hour / kDay != hour_ / kDay) end_day();
    hour_ = demand.hour;
    location_ = demand.location;
    for (const DemandSecond& second : demand.seconds) {
      in_location_.at(second.second).slot_ms += second.slot_ms;
    }
    if (demand.reservation_id.empty()) return;
    Distribution& levels = levels_[{location_, std::string(demand.reservation_id)}];
    for (const DemandSecond& second : demand.seconds) levels.add(second.slot_ms);
  }

  void finish() {
    end_location();
    end_hour();
    end_day();
    peaks_.finish();
    days_.finish();
  }

 private:
  void end_location() {
    if (location_.empty()) return;
    int64_t peak_slot_ms = 0;
    in_location_.drain([&](const DemandSecond& sum) {
      peak_slot_ms = std::max(peak_slot_ms, sum.slot_ms);
      everywhere_.at(sum.second).slot_ms += sum.slot_ms;
    });
    peaks_.add(hour_).add(location_).add(peak_slot_ms).end_row();
  }

  void end_hour() {
    if (location_.empty()) return;
    peaks_.add(hour_).add(std::string_view()).add(everywhere_.drain_peak_slot_ms()).end_row();
  }

  void end_day() {
    for (const auto& [key, levels] : levels_) {
      days_.add(floor_to(hour_, kDay)).add(key.first).add(key.second).add(levels.pack()).end_row();
    }
    levels_.clear();
  }

  Appender peaks_;
  Appender days_;
  Second hour_ = 0;
  std::string location_;
  HourSum in_location_;
  HourSum everywhere_;
  std::map<std::pair<std::string, std::string>, Distribution> levels_;
};

void rebuild_demand_summaries(Connection& connection, Window days) {
  clear(connection, "peak_hours", days);
  clear(connection, "demand_days", days);
  DemandSummaries summaries(connection);
  scan_demand(connection, days, "true", [&](const DemandHour& demand) { summaries.add(demand); });
  summaries.finish();
}

}  // namespace

void append_demand(Appender& hours, const DemandHour& demand) {
  int64_t slot_ms = 0;
  DemandSecond peak;
  for (const DemandSecond& second : demand.seconds) {
    slot_ms += second.slot_ms;
    peak.slot_ms = std::max(peak.slot_ms, second.slot_ms);
    peak.running_jobs = std::max(peak.running_jobs, second.running_jobs);
    peak.pending_jobs = std::max(peak.pending_jobs, second.pending_jobs);
  }
  hours.add(demand.hour).add(demand.location).add(demand.reservation_id).add(demand.edition);
  hours.add(slot_ms).add(peak.slot_ms);
  hours.add(int64_t{peak.running_jobs}).add(int64_t{peak.pending_jobs});
  hours.add(pack_demand(demand.hour, demand.seconds)).end_row();
}

std::vector<Window> rebuild_pieces(const WindowSet& windows, Second grain) {
  // Rebuilding a short gap as well costs less than another round of statements.
  constexpr Second kLongestBridgedGap = kDay;
  constexpr Second kLongestPiece = 32 * kDay;
  WindowSet bridged;
  for (const Window exact : windows) {
    Window window = exact.outer(grain);
    if (!bridged.empty() && window.from - bridged.hull().to <= kLongestBridgedGap) {
      window.from = std::min(window.from, bridged.hull().to);
    }
    bridged.add(window);
  }
  std::vector<Window> pieces;
  for (Window rest : bridged) {
    for (; !rest.empty(); rest.from = pieces.back().to) {
      pieces.push_back(rest.clip({rest.from, rest.from + kLongestPiece}));
    }
  }
  return pieces;
}

void rebuild_rollups(Connection& connection, const WindowSet& touched, const Progress& progress) {
  const std::vector<Window> hours = rebuild_pieces(touched, kHour);
  const std::vector<Window> days = rebuild_pieces(touched, kDay);
  const auto rebuild_demand = [&] {
    double pieces_done = 0;
    const auto report = [&] {
      progress("Summing use", pieces_done++ / static_cast<double>(hours.size() + days.size()));
    };
    for (const Window window : hours) {
      report();
      rebuild_demand_hours(connection, window);
    }
    for (const Window window : days) {
      report();
      rebuild_demand_summaries(connection, window);
    }
  };
  // The statements of the two take turns, but one's work in C++ overlaps the other's in SQL.
  auto use = std::async(std::launch::async, [&] {
    for (const UseRollup& rollup : use_rollups()) {
      for (const Window window : rollup.grain == kHour ? hours : days)
        rebuild_use(connection, rollup, window);
    }
  });
  rebuild_demand();
  use.get();
}

}  // namespace slotwise::store
