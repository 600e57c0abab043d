#pragma once

#include <string>
#include <vector>

#include "base/window_set.h"
#include "store/demand.h"

namespace slotwise::store {

// Rows of demand_hours, fetched once and unpacked as they are visited. DuckDB decompresses 2,048
// rows to give any long one of them, so a fetch of a day costs about as much as one of a week.
class PackedDemand {
 public:
  // The hours that `time` touches. `where` is SQL over the columns of demand_hours.
  PackedDemand(Connection& connection, const WindowSet& time, const std::string& where);

  // In order of hour, location and reservation, clipped to `window`.
  void scan(Window window, const DemandVisitor& visit) const;

 private:
  struct PackedHour {
    Second hour;
    std::string location;
    std::string reservation_id;
    std::string edition;
    std::string seconds;
  };

  std::vector<PackedHour> hours_;
};

// The whole UTC days that hold demand within `window`, in even runs that each make a
// PackedDemand of a good size.
std::vector<Window> demand_pieces(Connection& connection, Window window);

// Visits the hours that `time` touches, in time order, clipped to the hull of `time`.
void scan_demand(Connection& connection, const WindowSet& time, const std::string& where,
                 const DemandVisitor& visit);

}  // namespace slotwise::store
