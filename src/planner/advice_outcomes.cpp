// What a plan saves, and what becomes of it under other limits and loads.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "planner/advice.h"
#include "planner/caveats.h"

namespace slotwise::planner {
namespace {

constexpr size_t kMostChartPoints = 360;

// The worst of the reservations, and the delayed jobs of them all.
void add_delays(sim::Delays& worst, const std::vector<sim::Outcome>& outcomes) {
  for (const sim::Outcome& outcome : outcomes) {
    worst.known &= outcome.delays.known;
    worst.slowdown = std::max(worst.slowdown, outcome.delays.slowdown);
    worst.max_seconds = std::max(worst.max_seconds, outcome.delays.max_seconds);
    worst.delayed_jobs += outcome.delays.delayed_jobs;
  }
}

struct Step {
  std::string reservation_id;
  std::string description;
  Sizes sizes;  // once it is made
};

std::string describe_resize(const Size& from, const Size& to) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view what, int64_t before, int64_t after) {
    if (before == after) return;
    parts.push_back(fmt::format("{} from {} to {}", what,
                                readable_number(static_cast<double>(before)),
                                readable_number(static_cast<double>(after))));
  };
  add("baseline", from.baseline, to.baseline);
  add("size", from.total(), to.total());
  return join(parts, ", ");
}

// Where baselines move between reservations, no half of the move has a cost of its own, so the
// pool's resizing is one step.
std::vector<Step> resizing_steps(const PoolPlan& plan, Sizes sizes) {
  std::vector<Step> steps;
  std::vector<std::string> names;
  bool rises = false;
  bool falls = false;
  for (size_t place = 0; place < sizes.size(); ++place) {
    const Size& planned = plan.planned.sizes[place];
    if (planned == sizes[place]) continue;
    rises |= planned.baseline > sizes[place].baseline;
    falls |= planned.baseline < sizes[place].baseline;
    const std::string description = describe_resize(sizes[place], planned);
    sizes[place] = planned;
    steps.push_back({plan.reservations[place]->id, description, sizes});
    names.push_back(plan.reservations[place]->name);
  }
  if (!rises || !falls) return steps;
  return {{"", fmt::format("move baselines among {}, and resize them", name_some(names)), sizes}};
}

void add_savings(const PoolPlan& plan, Table& table) {
  Trials& trials = *plan.trials;
  const Tariff& today = plan.now.tariff;
  Sizes sizes = plan.now.sizes;
  for (size_t place = 0; place < sizes.size(); ++place) {
    sizes[place].fluid = plan.planned.sizes[place].fluid;
  }
  // Fluid scaling changes nothing for the others, so one replay tells what it saves for each.
  const Proposal fluid = plan.propose(sizes, today);
  for (size_t place = 0; place < sizes.size(); ++place) {
    if (sizes[place].fluid == plan.now.sizes[place].fluid) continue;
    const auto saved = static_cast<double>(plan.now.outcomes[place].total().autoscale_slot_seconds -
                                           fluid.outcomes[place].total().autoscale_slot_seconds);
    table.rows.push_back(
        {"fluid", plan.reservations[place]->id,
         sizes[place].fluid ? "turn on fluid scaling" : "turn off fluid scaling",
         plan.monthly(trials.mean_slots(saved, place) * today.payg_slot_hour).value()});
  }

  const std::vector<Step> steps = resizing_steps(plan, sizes);
  std::vector<double> hourly_costs(steps.size() + 1, fluid.hourly_cost);
  run_in_parallel(steps.size(), [&](size_t i) {
    plan.goal.check_cancelled();
    hourly_costs[i + 1] = trials.hourly_cost(
        steps[i].sizes, today, trials.replay(steps[i].sizes, today, sim::Replay::trial));
  });
  const bool recommits = plan.planned.accepted != plan.now.accepted;
  if (!recommits) hourly_costs.back() = plan.planned.hourly_cost;
  for (size_t i = 0; i < steps.size(); ++i) {
    table.rows.push_back({"resize", text_or_null(steps[i].reservation_id), steps[i].description,
                          plan.monthly(hourly_costs[i] - hourly_costs[i + 1]).value()});
  }
  if (!recommits) return;
  table.rows.push_back(
      {"commit", Value(),
       fmt::format("committed {} slots in {} from {} to {}", plan.pool.edition, plan.pool.location,
                   readable_number(static_cast<double>(today.sunk_slots)),
                   readable_number(static_cast<double>(plan.planned.tariff.sunk_slots))),
       plan.monthly(hourly_costs.back() - plan.planned.hourly_cost).value()});
}

Row frontier_row(Plans plans, const PlanOptions& options, double limit) {
  PlanOptions changed = options;
  changed.max_delay = limit;
  cost::Money total;
  sim::Delays worst;
  for (const PoolPlan& plan : plans) {
    Goal goal = plan.goal;
    for (size_t place = 0; place < plan.reservations.size(); ++place) {
      goal.delay_limits[place] = changed.limit_of(plan.reservations[place]->id);
    }
    const Proposal best = plan.best(plan.tariff, goal);
    total += plan.monthly(best.hourly_cost);
    add_delays(worst, best.outcomes);
  }
  return {limit, total.value(), if_known(worst, worst.slowdown), if_known(worst, worst.max_seconds),
          if_known(worst, worst.delayed_jobs)};
}

Row growth_row(Plans plans, double factor) {
  cost::Money now;
  cost::Money planned;
  sim::Delays worst;
  bool meets_limits = true;
  for (const PoolPlan& plan : plans) {
    plan.goal.check_cancelled();
    const std::vector<const sim::Load*>& recorded = plan.trials->loads();
    std::vector<sim::Load> scaled(recorded.size());
    std::vector<const sim::Load*> loads = recorded;
    run_in_parallel(factor == 1 ? 0 : loads.size(), [&](size_t place) {
      scaled[place] = recorded[place]->scaled(factor);
      loads[place] = &scaled[place];
    });
    Trials grown(loads, plan.trials->today(), plan.trials->covered(), plan.trials->starts());
    Trials& trials = factor == 1 ? *plan.trials : grown;
    const auto before = trials.replay(plan.now.sizes, plan.now.tariff, sim::Replay::full);
    const auto after = trials.replay(plan.planned.sizes, plan.planned.tariff, sim::Replay::full);
    now += plan.monthly(trials.hourly_cost(plan.now.sizes, plan.now.tariff, before));
    planned += plan.monthly(trials.hourly_cost(plan.planned.sizes, plan.planned.tariff, after));
    add_delays(worst, after);
    meets_limits &= plan.meets_limits(after);
  }
  return {factor,
          now.value(),
          planned.value(),
          if_known(worst, worst.slowdown),
          if_known(worst, worst.max_seconds),
          meets_limits};
}

}  // namespace

Table savings_table(Plans plans) {
  Table table{{"change", "reservation_id", "description", "monthly_cost_saved"}};
  for (const PoolPlan& plan : plans) add_savings(plan, table);
  return table;
}

Table frontier_table(Plans plans, const PlanOptions& options) {
  const std::set<double> distinct{0, 0.05, 0.1, 0.25, 0.5, 1, options.max_delay};
  const std::vector<double> limits(distinct.begin(), distinct.end());
  Table table{
      {"max_delay_share", "monthly_cost", "slowdown_share", "delay_max_seconds", "delayed_jobs"},
      std::vector<Row>(limits.size())};
  run_in_parallel(limits.size(),
                  [&](size_t i) { table.rows[i] = frontier_row(plans, options, limits[i]); });
  return table;
}

Table growth_table(Plans plans) {
  Table table{{"load", "monthly_cost_now", "monthly_cost_planned", "slowdown_share",
               "delay_max_seconds", "meets_limit"}};
  for (const double factor : {0.7, 1.0, 1.3}) table.rows.push_back(growth_row(plans, factor));
  return table;
}

Table capacity_series(const PoolPlan& plan, size_t place) {
  Table table{{"time", "end_time", "coverage", "peak_slots", "avg_slots", "baseline_slots",
               "borrowed_slots", "autoscale_slots"}};
  const std::vector<Window>& periods = plan.trials->periods();
  const sim::Demand& demand = plan.trials->loads()[place]->demand();
  const auto unborn = static_cast<size_t>(std::ranges::count_if(
      periods, [&](Window period) { return period.from < plan.trials->starts()[place]; }));
  const size_t per_point = (periods.size() - unborn + kMostChartPoints - 1) / kMostChartPoints;
  for (size_t first = unborn; first < periods.size(); first += per_point) {
    const size_t end = std::min(periods.size(), first + per_point);
    const Window window{periods[first].from, periods[end - 1].to};
    const auto seconds = static_cast<double>(plan.trials->covered().seconds_in(window));
    sim::Usage usage;
    for (size_t i = first; i < end; ++i) usage += plan.planned.outcomes[place].by_stretch[i];
    int32_t peak_ms = 0;
    sim::for_each_minute(window, [&](Window minute) {
      peak_ms = std::max(peak_ms, demand.minute_peak_ms(minute.from));
    });
    table.rows.push_back({Time::at(window.from), Time::at(window.to),
                          seconds / static_cast<double>(window.seconds()),
                          seconds > 0 ? Value(peak_ms / 1000.0) : Value(),
                          ratio(static_cast<double>(usage.used_ms) / 1000, seconds),
                          plan.planned.sizes[place].baseline,
                          ratio(static_cast<double>(usage.borrowed_ms) / 1000, seconds),
                          ratio(static_cast<double>(usage.autoscale_slot_seconds), seconds)});
  }
  return table;
}

}  // namespace slotwise::planner
