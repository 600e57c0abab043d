#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/window_set.h"
#include "model/capacity.h"
#include "sim/load.h"

namespace slotwise::planner {

// The jobs that one assignment routes.
struct Stream {
  std::string project;
  bool is_pipeline = false;  // loads, extracts and copies

  auto operator<=>(const Stream&) const = default;
};

// A job, or an hour of use whose jobs are not stored.
struct Work {
  Window time;
  int64_t slot_ms = 0;
  const sim::Job* job = nullptr;
  const std::string* moves_to = nullptr;  // null if it stays
};

// By the ID of the reservation that ran it, each in time order. The empty ID is no reservation.
using WorkByPlace = std::map<std::string, std::vector<Work>>;
using Streams = std::map<Stream, WorkByPlace>;

// Sets `moves_to` on the work of one location that would run elsewhere today. The records of
// assignments decide where they can. They do not say which projects a folder holds, and may not be
// stored at all, so otherwise it goes by where a project's later jobs ran.
void route(Streams& streams, std::string_view location, const CapacityHistory& capacity,
           const WindowSet& covered, Second today);

}  // namespace slotwise::planner
