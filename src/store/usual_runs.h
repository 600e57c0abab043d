#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/writer.h"

// What the runaway alert and sync agree on. The alert holds a heavy job against its usual runs: the
// latest in its project, with its query hash or destination table, that had succeeded when it was
// created. Summaries leave those out, so sync reads them into kept_runs.
namespace slotwise::store {

constexpr Second kUsualFrom = 35 * kDay;  // so that a monthly job has a usual
constexpr int kUsualRuns = 20;

// SQL that picks from job_facts, oldest first, the jobs in use in `window` that used this much.
std::string heavy_jobs(Window window, double least_slot_ms);

// From when on a location's heavy jobs may lack their usual runs. Nothing if none does.
std::optional<Second> runs_unread_since(Reader& reader, std::string_view location);
void set_runs_unread_since(Writer& writer, std::string_view location, std::optional<Second> time);

}  // namespace slotwise::store
