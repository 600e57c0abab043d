#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "store/database.h"

namespace slotwise::store {

// The sum over jobs in one second. Script parents are left out.
struct DemandSecond {
  Second second = 0;
  int64_t slot_ms = 0;
  int32_t running_jobs = 0;
  int32_t pending_jobs = 0;
};

// One reservation's seconds that are not idle, in time order, within one UTC hour.
struct DemandHour {
  Second hour = 0;
  std::string_view location;
  std::string_view reservation_id;  // empty for on-demand
  std::string_view edition;         // as its jobs give it, if they do
  std::span<const DemandSecond> seconds;
};

using DemandVisitor = std::function<void(const DemandHour&)>;

// Both visit hours in time order, clipped to `window`. The visitor may not use the connection.
// `where` is SQL over the columns of demand_hours.
void scan_demand(Connection& connection, Window window, const std::string& where,
                 const DemandVisitor& visit);
// Slower: it sums the jobs themselves, so it leaves out kept hours. `where` is SQL over the columns
// of job_use.
void scan_demand_of_jobs(Connection& connection, Window window, const std::string& where,
                         const DemandVisitor& visit);

}  // namespace slotwise::store
