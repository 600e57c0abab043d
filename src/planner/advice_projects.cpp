// On-demand or a reservation, for each project. A project's cost in a reservation is what the
// planned pool costs with its jobs less what it costs without, each at its best baseline.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/parallel.h"
#include "planner/advice.h"
#include "store/coverage.h"

namespace slotwise::planner {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// One reservation of a planned pool under a range of baselines, with maxima that delay nothing.
class Host {
 public:
  // The baselines run from the planned one down to 0, or up by `more_slots` if that is positive.
  Host(const PoolPlan& plan, size_t place, int64_t more_slots) : plan_(&plan), place_(place) {
    const Trials& trials = *plan.trials;
    const size_t set = trials.sets().size() > 1 ? place : 0;
    pool_ = trials.screened_pool(set);
    lane_place_ = place - trials.sets()[set].front();
    Sizes sizes = plan.planned.sizes;
    for (Size& size : sizes) size.extra = sim::kMostSlots;
    const int64_t planned = sizes[place].baseline;
    const bool has_baseline = plan.pool.edition != "STANDARD";
    const int64_t range = more_slots > 0 && has_baseline ? more_slots : -planned;
    for (size_t lane = 0; lane < sim::kMostLanes; ++lane) {
      // Steps are finest near the planned baseline, which most projects hardly move.
      const double share = std::pow(static_cast<double>(lane) / (sim::kMostLanes - 1), 2);
      const int64_t slots = std::max(
          ceil_to(std::llround(share * static_cast<double>(std::abs(range))), sim::kSlotStep),
          static_cast<int64_t>(lane) * sim::kSlotStep);
      sizes[place].baseline =
          planned + std::clamp(range > 0 ? slots : -slots, -planned, std::max<int64_t>(0, range));
      if (lane > 0 && sizes == sizes_.back()) break;
      sim::Candidate& candidate =
          candidates_.emplace_back(trials.candidate(sizes, plan.tariff, set));
      for (sim::Limits& limits : candidate.reservations) {
        limits.autoscale = sim::kMostSlots;
        limits.cap = sim::Limits::kNoCap;
        holds_ |= !limits.fluid;
      }
      fixed_costs_.push_back(plan.tariff.hourly_cost(trials.billed_baseline(sizes)));
      sizes_.push_back(sizes);
    }
  }

  // All hosts of a pool are screened at once, so that lanes are full and none repeats another.
  static void screen(const PoolPlan& plan, std::span<Host* const> hosts) {
    std::vector<Sizes> all;
    for (Host* host : hosts)
      std::ranges::move(std::exchange(host->sizes_, {}), std::back_inserter(all));
    const std::vector<sim::Screening> screened =
        plan.trials->screen(all, plan.tariff, plan.trials->is_large_and_shared());
    auto next = screened.begin();
    for (Host* host : hosts) {
      host->autoscale_.assign(next, next + std::ssize(host->candidates_));
      next += std::ssize(host->candidates_);
    }
  }

  // How much dearer the pool is with these jobs of `from` than without.
  cost::Money monthly_cost_of(const sim::Load& from, std::span<const sim::Job* const> jobs) const {
    const sim::Load& own = *plan_->trials->loads()[place_];
    const int64_t sign = &from == &own ? -1 : 1;
    // Only the seconds around the jobs differ, so only those are replayed.
    const Second margin = holds_ ? sim::kHoldSeconds + 1 : 0;
    sim::ScreenedPool around = pool_;
    around.windows = {};
    for (const sim::Job* job : jobs) {
      around.windows.add(from.demand().window().clip({job->start - margin, job->end() + margin}));
    }
    const std::vector<sim::Screening> before = sim::screen(around, candidates_);
    const sim::Demand changed = changed_demand(own.demand(), from, jobs, sign, around.windows);
    around.demands[lane_place_] = &changed;
    const std::vector<sim::Screening> after = sim::screen(around, candidates_);

    double cheapest_before = kNever;
    double cheapest_after = kNever;
    for (size_t lane = 0; lane < candidates_.size(); ++lane) {
      const double slot_seconds = autoscale_[lane].autoscale;
      cheapest_before = std::min(cheapest_before, hourly_cost(lane, slot_seconds));
      cheapest_after = std::min(
          cheapest_after,
          hourly_cost(lane, slot_seconds - before[lane].autoscale + after[lane].autoscale));
    }
    return plan_->monthly(
        std::max(0.0, (cheapest_after - cheapest_before) * static_cast<double>(sign)));
  }

 private:
  static sim::Demand changed_demand(const sim::Demand& own, const sim::Load& from,
                                    std::span<const sim::Job* const> jobs, int64_t sign,
                                    const WindowSet& windows) {
    sim::Demand theirs(from.demand().window());
    for (const sim::Job* job : jobs) {
      Second second = job->start;
      for (const int32_t ms : from.use_ms(*job)) theirs.add(second++, ms);
    }
    sim::Demand changed(from.demand().window());
    for (const Window window : windows) {
      for (Second second = window.from; second < window.to; ++second) {
        const int64_t their_ms = theirs.slot_ms(second);
        changed.add(second, own.slot_ms(second) + sign * their_ms);
        const int64_t projects =
            own.minute(second).projects[second % kMinute] + (their_ms > 0 ? sign : 0);
        for (int64_t i = 0; i < projects; ++i) changed.count_project(second);
      }
    }
    return changed;
  }

  double hourly_cost(size_t lane, double autoscale_slot_seconds) const {
    return fixed_costs_[lane] +
           plan_->trials->mean_slots(autoscale_slot_seconds) * plan_->tariff.payg_slot_hour;
  }

  const PoolPlan* plan_;
  size_t place_;
  size_t lane_place_ = 0;  // among the reservations that are screened together
  bool holds_ = false;
  sim::ScreenedPool pool_;
  std::vector<sim::Candidate> candidates_;
  std::vector<Sizes> sizes_;  // until they are screened
  std::vector<double> fixed_costs_;
  std::vector<sim::Screening> autoscale_;
};

// The jobs of one load, to be taken out of a reservation or put into it.
struct Source {
  const PoolPlan* plan;
  size_t place;
  const sim::Load* load;
  bool is_on_demand;
  std::map<uint32_t, std::pair<int64_t, cost::Money>> slot_ms_and_cost;  // by project

  Host host() const {
    return {*plan, place, is_on_demand ? sim::slots_to_serve(load->demand().peak_ms()) : 0};
  }

  void cost_projects(const Host& host) {
    std::map<uint32_t, std::vector<const sim::Job*>> jobs;
    for (const sim::Job& job : load->jobs()) {
      if (job.project == sim::Job::kAnonymous) continue;
      jobs[job.project].push_back(&job);
      slot_ms_and_cost[job.project].first += job.slot_ms;
    }
    for (const auto& [project, own] : jobs) {
      plan->goal.check_cancelled();
      slot_ms_and_cost[project].second = host.monthly_cost_of(*load, own);
    }
  }
};

// On-demand projects are tried in the busiest reservation of their location, or else a new one.
std::vector<Source> sources_of(Plans plans, Plans stand_ins, const RoutedLoads& loads) {
  std::vector<Source> sources;
  std::map<std::string, Source> busiest;
  for (const PoolPlan& plan : plans) {
    for (size_t place = 0; place < plan.reservations.size(); ++place) {
      if (plan.trials->is_young(place)) continue;
      const Source& source = sources.emplace_back(&plan, place, plan.trials->loads()[place], false);
      Source& other = busiest.try_emplace(plan.pool.location, source).first->second;
      if (source.load->demand().total_ms() > other.load->demand().total_ms()) other = source;
    }
  }
  for (const PoolPlan& plan : stand_ins) busiest.try_emplace(plan.pool.location, &plan, 0);
  for (const auto& [location, host] : busiest) {
    const sim::Load* load = loads.on_demand(location);
    if (load == nullptr) continue;
    const Second from = host.plan->trials->covered().hull().from;
    sources.push_back({host.plan, host.place, loads.recorded().since(load, {from, from}), true});
  }
  return sources;
}

struct Project {
  cost::Money reserved;
  const Source* main = nullptr;  // where most of its slot time ran
  int64_t main_slot_ms = 0;
};

}  // namespace

Table projects_table(Plans plans, const RoutedLoads& loads, const analysis::Selection& selection,
                     const cost::Prices& prices, const PlanOptions& options) {
  std::vector<PoolPlan> stand_ins;
  for (const std::string& location : store::coverage(selection.reader()).job_locations()) {
    if (loads.on_demand(location) == nullptr) continue;
    stand_ins.push_back(PoolPlan::stand_in(location, selection, prices, options, loads.recorded()));
  }
  std::vector<Source> sources = sources_of(plans, stand_ins, loads);
  std::vector<Host> hosts;
  hosts.reserve(sources.size());
  std::map<const PoolPlan*, std::vector<Host*>> by_pool;
  for (const Source& source : sources)
    by_pool[source.plan].push_back(&hosts.emplace_back(source.host()));
  for (const auto& [plan, own] : by_pool) Host::screen(*plan, own);
  run_in_parallel(sources.size(), [&](size_t i) { sources[i].cost_projects(hosts[i]); });
  std::map<LocatedProject, Project> projects;
  for (const Source& source : sources) {
    for (const auto& [number, found] : source.slot_ms_and_cost) {
      Project& project = projects[{source.plan->pool.location, loads.recorded().projects[number]}];
      project.reserved += found.second;
      if (found.first <= project.main_slot_ms) continue;
      project.main = &source;
      project.main_slot_ms = found.first;
    }
  }

  Table table{{"project_id", "reservation_id", "billed_now", "monthly_cost_reserved",
               "monthly_cost_on_demand", "cheaper", "monthly_cost_saved"}};
  std::map<Second, std::map<LocatedProject, OnDemandCost>> on_demand_since;
  for (const auto& [where, project] : projects) {
    const Source& main = *project.main;
    const Second from = main.plan->trials->covered().hull().from;
    if (!on_demand_since.contains(from)) {
      on_demand_since[from] =
          read_on_demand_costs(selection.over({from, selection.window.to}), prices);
    }
    const auto& on_demand = on_demand_since[from];
    const auto bytes = on_demand.find(where);
    const cost::Money in_window = bytes == on_demand.end()
                                      ? cost::Money::of(std::nullopt)
                                      : bytes->second.charged + bytes->second.if_moved;
    const cost::Money monthly =
        in_window * (cost::kHoursPerMonth * kHour /
                     static_cast<double>(main.plan->trials->covered().seconds()));
    cost::Money saved = main.is_on_demand ? monthly - project.reserved : project.reserved - monthly;
    const bool moves = saved.known > 0;
    saved.known = std::max(0.0, saved.known);
    const auto billing = [](bool is_on_demand) {
      return is_on_demand ? "on_demand" : "reservation";
    };
    table.rows.push_back(
        {text_or_null(where.second),
         main.plan->reservations.empty() ? "(new)" : main.plan->reservations[main.place]->id,
         billing(main.is_on_demand), project.reserved.value(), monthly.value(),
         saved.unpriced ? Value() : billing(main.is_on_demand != moves), saved.value()});
  }
  std::ranges::stable_sort(table.rows, std::greater(),
                           [](const Row& row) { return to_number(row.back()); });
  return table;
}

}  // namespace slotwise::planner
