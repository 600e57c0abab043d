#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "analysis/selection.h"
#include "planner/routing.h"
#include "planner/workload.h"

namespace slotwise::planner {

// A workload with each job where today's assignments would send it.
class RoutedLoads {
 public:
  RoutedLoads(const analysis::Selection& selection, const Workload& workload, Second today);

  const Workload& recorded() const { return *workload_; }
  const sim::Load& load(std::string_view reservation_id) const;
  const sim::Load* on_demand(std::string_view location) const;  // null if there is none
  // The other reservations in which its work ran. The empty ID is no reservation.
  std::set<std::string> origins(std::string_view reservation_id) const;
  std::vector<std::string> busy_reservations() const;
  void add_note(std::vector<std::string>& notes) const;

 private:
  struct Move {
    std::string from;
    std::string to;
    std::string project;

    auto operator<=>(const Move&) const = default;
  };

  void rebuild(const std::string& location, const Streams& streams, Window window);

  const Workload* workload_;
  Loads reserved_;  // only those that change
  Loads on_demand_;
  std::map<Move, int64_t> moved_ms_;
};

}  // namespace slotwise::planner
