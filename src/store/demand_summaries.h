#pragma once

#include <array>
#include <map>

#include "store/appender.h"
#include "store/day_levels.h"
#include "store/demand.h"

namespace slotwise::store {

// Adds a row to demand_hours.
void append_demand(Appender& hours, const DemandHour& demand);

// Fills peak_hours and demand_days from the hours of demand, given in order of time and location.
class DemandSummaries {
 public:
  explicit DemandSummaries(Connection& connection, InsertQueue* queue = nullptr)
      : peaks_(connection, "peak_hours", queue), days_(connection, "demand_days", queue) {}

  void add(const DemandHour& demand);
  void finish();  // as Appender's

 private:
  struct HourPeak {
    std::string location;
    std::array<int64_t, kHour> slot_ms{};
    int64_t peak_slot_ms = 0;

    void add(const DemandHour& demand);
  };

  void end_hour();
  void end_day();

  Appender peaks_;
  Appender days_;
  Second hour_ = 0;
  std::vector<HourPeak> in_locations_;
  std::map<std::pair<std::string, std::string>, DayLevels> levels_;
};

}  // namespace slotwise::store
