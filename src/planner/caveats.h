#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/selection.h"
#include "cost/prices.h"
#include "sim/delays.h"

namespace slotwise::planner {

// What `simulate` and `plan` both say about how far their numbers can be trusted.

// By reservation ID, the share of covered time that it spent at the ceiling of its day.
const std::map<std::string, double>& ceiling_shares(const analysis::Selection& selection);

constexpr std::string_view kNoBacktest =
    "Nothing records the autoscaled slots that were charged, so the replay's error is unknown. "
    "Import RESERVATIONS_TIMELINE to measure it.";

// On the old ceilings, and on unknown project options and prices.
void add_replay_caveats(const analysis::Selection& selection, const cost::Prices& prices,
                        std::vector<std::string>& warnings, std::vector<std::string>& notes);

template <typename Number>
Value if_known(const sim::Delays& delays, Number number) {
  return delays.known ? Value(number) : Value();
}

inline Value delayed_jobs(const sim::Delays& delays) {
  return delays.counts_minutes ? Value() : if_known(delays, delays.delayed_jobs);
}

}  // namespace slotwise::planner
