#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "analysis/selection.h"
#include "cost/money.h"
#include "cost/prices.h"
#include "planner/workload.h"
#include "sim/replay.h"

namespace slotwise::planner {

// Simulated against charged autoscale slot-seconds, over the time for which both are known.
struct Backtest {
  double simulated = 0;
  double charged = 0;
  Second seconds = 0;

  Backtest& operator+=(const Backtest& other);
  Value error() const;  // simulated ÷ charged − 1; null if nothing was charged
};

// One reservation over a window in which its settings may change.
struct ReservationReplay {
  sim::Usage usage;
  int64_t baseline_slot_seconds = 0;
  int64_t unserved_ms = 0;
  int64_t without_settings_ms = 0;  // used while no settings are known, and so not replayed
  Second covered_seconds = 0;
  sim::Delays delays;
  cost::Money cost;
  Backtest backtest;
};

using HistoryReplay = std::map<std::string, ReservationReplay>;  // by ID, or cost::kUnassigned
using LoadOf = std::function<const sim::Load&(const std::string& reservation_id)>;

// Replays the selection's covered time under these settings, and prices it as the bill does.
HistoryReplay replay_history(const analysis::Selection& selection, const cost::Prices& prices,
                             const CapacityHistory& capacity,
                             const std::set<std::string>& fluid_ids, const LoadOf& load_of,
                             const LoadOf& warm_up_load_of, bool with_backtest);

// How the replay of the recorded settings compares with what was charged, by reservation ID.
const std::map<std::string, Backtest>& backtests(const analysis::Selection& selection,
                                                 const cost::Prices& prices,
                                                 const Workload& workload);

}  // namespace slotwise::planner
