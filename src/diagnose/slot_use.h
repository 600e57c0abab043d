#pragma once

#include <string>
#include <vector>

#include "diagnose/job_record.h"
#include "model/job.h"
#include "store/demand.h"

namespace slotwise::diagnose {

constexpr std::string_view kEstimatedUseNote =
    "Some jobs have no timeline rows, so their slots in each second are an estimate.";

// What one job used, second by second.
struct JobUse {
  std::vector<JobSecond> seconds;  // in order
  std::string reservation_id;      // where it ran; empty for on-demand
  bool estimated = false;          // it has no timeline rows

  int64_t slot_ms() const;
  const JobSecond* at(Second second) const;
  // Google's measure: the share of its timeline rows with work that could have used more slots.
  std::optional<double> contention_share() const;
};

JobUse read_job_use(store::Reader& reader, const JobRecord& job);

// One reservation's seconds that are not idle, in order.
std::vector<store::DemandSecond> read_demand(store::Reader& reader, std::string_view reservation_id,
                                             Window window);

struct Holder {
  JobRecord job;
  int64_t slot_ms = 0;
};

struct Holders {
  std::vector<Holder> heaviest;  // first
  int64_t jobs = 0;              // all of them, listed or not
  int64_t slot_ms = 0;
  bool estimated = false;  // in part
};

// The jobs that used slots within these seconds. `where` is SQL over job_use.
Holders read_holders(const analysis::Selection& selection, const WindowSet& seconds,
                     const std::string& where, size_t most);

// A row for each holder, with its mean slots over `seconds` and its share of `all_slot_ms`.
Table holder_table(const Holders& holders, Second seconds, int64_t all_slot_ms);

}  // namespace slotwise::diagnose
