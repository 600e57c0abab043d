// What a plan saves, and what becomes of it under other limits and loads.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/parallel.h"
#include "base/text.h"
#include "planner/advice.h"
#include "planner/caveats.h"

namespace slotwise::planner {
namespace {

constexpr size_t kMostChartPoints = 360;
constexpr size_t kMostSharedSteps = 6;  // each takes a replay of the whole pool

// The worst of the reservations, and the delayed jobs of them all.
void add_delays(sim::Delays& worst, const std::vector<sim::Outcome>& outcomes) {
  for (const sim::Outcome& outcome : outcomes) {
    worst.known &= outcome.delays.known;
    worst.slowdown = std::max(worst.slowdown, outcome.delays.slowdown);
    worst.max_seconds = std::max(worst.max_seconds, outcome.delays.max_seconds);
    worst.counts_minutes |= outcome.delays.counts_minutes;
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
// pool's resizing is one step. So are the smallest changes in a large pool that shares slots.
std::vector<Step> resizing_steps(const PoolPlan& plan, Sizes sizes) {
  const Sizes& planned = plan.planned.sizes;
  const auto rise = [&](size_t place) { return planned[place].baseline - sizes[place].baseline; };
  std::vector<size_t> places;
  for (size_t place = 0; place < sizes.size(); ++place) {
    if (planned[place] != sizes[place]) places.push_back(place);
  }
  std::ranges::stable_sort(places, std::greater(),
                           [&](size_t place) { return std::abs(rise(place)); });
  const bool moves = std::ranges::any_of(places, [&](size_t place) { return rise(place) > 0; }) &&
                     std::ranges::any_of(places, [&](size_t place) { return rise(place) < 0; });
  const bool too_many = places.size() > kMostSharedSteps && plan.trials->is_large_and_shared();
  const size_t apart = moves ? 0 : too_many ? kMostSharedSteps - 1 : places.size();

  std::vector<Step> steps;
  std::vector<std::string> together;
  for (const size_t place : places) {
    const std::string description = describe_resize(sizes[place], planned[place]);
    sizes[place] = planned[place];
    if (steps.size() < apart) {
      steps.push_back({plan.reservations[place]->id, description, sizes});
    } else {
      together.push_back(plan.reservations[place]->name);
    }
  }
  if (together.empty()) return steps;
  const std::string names = name_some(together);
  steps.push_back(
      {"",
       moves ? fmt::format("move baselines among {}, and resize them", names) : "resize " + names,
       sizes});
  return steps;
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
  const auto listed_saving = [&](size_t place) {
    const auto saved = static_cast<double>(plan.now.outcomes[place].total().autoscale_slot_seconds -
                                           fluid.outcomes[place].total().autoscale_slot_seconds);
    return trials.mean_slots(saved, place) * today.payg_slot_hour;
  };
  double all_listed = 0;
  for (size_t place = 0; place < sizes.size(); ++place) all_listed += listed_saving(place);
  // What a spend-based commitment pays for is not saved.
  const double real_share = plan.cover.empty() || all_listed == 0
                                ? 1
                                : (plan.now.hourly_cost - fluid.hourly_cost) / all_listed;
  for (size_t place = 0; place < sizes.size(); ++place) {
    if (sizes[place].fluid == plan.now.sizes[place].fluid) continue;
    table.rows.push_back({"fluid", plan.reservations[place]->id,
                          sizes[place].fluid ? "turn on fluid scaling" : "turn off fluid scaling",
                          plan.monthly(listed_saving(place) * real_share).value()});
  }

  const std::vector<Step> steps = resizing_steps(plan, sizes);
  std::vector<double> hourly_costs(steps.size() + 1, fluid.hourly_cost);
  run_in_parallel(steps.size(), [&](size_t i) {
    plan.goal.check_cancelled();
    hourly_costs[i + 1] = plan.hourly_cost(trials, steps[i].sizes, today);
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
       fmt::format("committed {} slots of {} in {} from {} to {}", plan.pool.edition,
                   plan.pool.admin_project, plan.pool.location,
                   readable_number(static_cast<double>(today.sunk_slots)),
                   readable_number(static_cast<double>(plan.planned.tariff.sunk_slots))),
       plan.monthly(hourly_costs.back() - plan.planned.hourly_cost).value()});
}

Row frontier_row(Plans plans, double limit) {
  cost::Money total;
  sim::Delays worst;
  for (const PoolPlan& plan : plans) {
    const Proposal best = plan.best(plan.tariff, limit);
    total += plan.monthly(best.hourly_cost);
    add_delays(worst, best.outcomes);
  }
  return {limit, total.value(), if_known(worst, worst.slowdown), if_known(worst, worst.max_seconds),
          delayed_jobs(worst)};
}

Row growth_row(Plans plans, double factor) {
  cost::Money now;
  cost::Money planned;
  sim::Delays worst;
  bool meets_limits = true;
  for (const PoolPlan& plan : plans) {
    plan.goal.check_cancelled();
    PoolLoads history = plan.trials->history();
    std::vector<sim::Load> scaled(history.loads.size());
    run_in_parallel(factor == 1 ? 0 : scaled.size(), [&](size_t place) {
      scaled[place] = history.loads[place]->scaled(factor);
      history.loads[place] = &scaled[place];
    });
    Trials grown(history, plan.trials->today());
    Trials& trials = factor == 1 ? *plan.trials : grown;
    const std::array proposals{&plan.now, &plan.planned};
    const std::array totals{&now, &planned};
    run_in_parallel(proposals.size(), [&](size_t i) {
      *totals[i] +=
          plan.monthly(plan.hourly_cost(trials, proposals[i]->sizes, proposals[i]->tariff));
    });
    const auto after = trials.replay(plan.planned.sizes, plan.planned.tariff, sim::Replay::full);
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
  const std::vector<double> limits = options.frontier_limits();
  for (const PoolPlan& plan : plans)
    plan.best(plan.tariff, limits.back());  // searches for them all
  Table table{
      {"max_delay_share", "monthly_cost", "slowdown_share", "delay_max_seconds", "delayed_jobs"},
      std::vector<Row>(limits.size())};
  run_in_parallel(limits.size(), [&](size_t i) { table.rows[i] = frontier_row(plans, limits[i]); });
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
