#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/selection.h"
#include "planner/trials.h"
#include "sim/load.h"

namespace slotwise::planner {

class RoutedLoads;

using Loads = std::map<std::string, sim::Load, std::less<>>;

constexpr int64_t kRecentDays = 30;  // the reports' default window

// The request's window, up to now.
analysis::Selection replay_selection(store::Reader& reader, const Request& request,
                                     int64_t default_days);

// The jobs of a window, second by second, within the time that the job views cover.
class Workload {
 public:
  // The latest one is kept until the store changes, so that a server's next answer is quick.
  static std::shared_ptr<Workload> of(const analysis::Selection& selection);
  explicit Workload(const analysis::Selection& selection);

  Window window;
  Loads reserved;                     // by reservation ID
  Loads on_demand;                    // queries, by location
  Loads free_pool;                    // by location; read only if there is a PIPELINE assignment
  std::vector<std::string> projects;  // by sim::Job::project
  std::set<std::string> anonymous;    // reservations with demand that no stored job explains

  std::unique_ptr<const Workload> warm_up;  // the hour before; only of() reads it

  const sim::Load& load(std::string_view reservation_id) const;  // empty if it ran nothing
  bool is_pipeline(const sim::Job& job) const;
  // As the assignments of `today` would route it.
  const RoutedLoads& routed(const analysis::Selection& selection, Second today) const;
  // One of this workload's loads, without what ran before `time`. During `time` it
  // uses `slots` instead of what it did.
  const sim::Load* since(const sim::Load* load, Window time, int64_t slots = 0) const;
  void add_notes(std::vector<std::string>& notes) const;

  // The trials of these loads under these settings, with what earlier requests have learnt.
  std::shared_ptr<Trials> trials(const Pool& pool, const PoolLoads& history,
                                 const sim::PoolSettings& today);

 private:
  void read_jobs(const analysis::Selection& selection);
  void add_anonymous_demand(const analysis::Selection& selection);

  sim::Load idle_;
  int64_t estimated_slot_ms_ = 0;
  std::vector<int64_t> pipeline_keys_;  // in order
  mutable std::mutex mutex_;
  mutable std::map<std::tuple<const sim::Load*, Window, int64_t>, sim::Load> shortened_;
  mutable std::map<Second, std::shared_ptr<const RoutedLoads>> routed_;  // by the latest change
  std::map<Pool, std::shared_ptr<Trials>> trials_;
};

}  // namespace slotwise::planner
