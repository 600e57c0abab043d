#pragma once

#include "base/window_set.h"
#include "store/demand_summaries.h"
#include "store/job_demand.h"
#include "store/job_use_rows.h"
#include "store/use_sums.h"

namespace slotwise::store {

// Makes the rollups of days that had none from new rows of job_use as they pass, which spares
// reading them back. Any other row leaves its hour to rebuild_rollups().
class FreshRollups {
 public:
  // `to_rebuild` gains such hours.
  FreshRollups(Connection& connection, InsertQueue& queue, WindowSet& to_rebuild);

  void add(const Job& job, const UseRow& row);
  void remove(Window periods);   // in which rows were deleted
  void advance_to(Second time);  // rows of earlier hours should be rare from now on

  void finish();  // the rows are then in the queue

 private:
  void write_before(Second end);

  WindowSet& to_rebuild_;
  WindowSet used_days_;
  Second written_until_ = 0;
  Window last_left_;

  UseSums use_;
  JobDemand demand_;
  std::vector<uint32_t> reservation_numbers_;  // in demand_, by the number of a key in use_
  Appender demand_hours_;
  DemandSummaries summaries_;
};

}  // namespace slotwise::store
