#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/config.h"
#include "model/capacity.h"
#include "sim/replay.h"

namespace slotwise::analysis {

// The two settings that BigQuery keeps as options of the admin project. Where an option was not
// read, the configuration's [replay] stands in. Neither has a history: today's holds for the past.
class ProjectOptions {
 public:
  ProjectOptions(const CapacityHistory& capacity, const Config& config);

  // The short names on the fluid-scaling list; nothing if it is unknown.
  std::optional<std::vector<std::string>> fluid_list(const Pool& pool) const;
  std::optional<bool> reservation_fairness(const Pool& pool) const;
  std::set<std::string> fluid_reservation_ids() const;
  std::string fingerprint() const;  // of what the configuration says, for the key of a cache

 private:
  const std::string* recorded(const Pool& pool, std::string_view name) const;

  const CapacityHistory* capacity_;
  Config config_;
};

// A pool's reservations, and their settings over a window in the form that the replay takes.
struct PoolHistory {
  Pool pool;
  std::vector<const ReservationHistory*> reservations;  // by place
  std::vector<sim::Stretch> stretches;
};

// Every pool that has a reservation or a commitment within `window`.
std::vector<PoolHistory> pool_histories(const CapacityHistory& capacity, Window window,
                                        const ProjectOptions& options,
                                        const std::set<std::string>& fluid_ids);

}  // namespace slotwise::analysis
