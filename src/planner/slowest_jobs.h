#pragma once

#include <string>
#include <vector>

#include "base/table.h"
#include "sim/delays.h"
#include "store/store.h"

namespace slotwise::planner {

// Gathers the jobs that a replay delays most.
class SlowestJobs {
 public:
  void add(const std::string& reservation_id, const sim::Load& load, const sim::Delays& delays);
  Table table(store::Reader& reader);

 private:
  struct Entry {
    std::string reservation_id;
    sim::Job job;
    Second delay_seconds;
  };

  std::vector<Entry> entries_;
};

}  // namespace slotwise::planner
