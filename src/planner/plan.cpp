#include "planner/plan.h"

#include <algorithm>
#include <cmath>
#include <future>

#include "analysis/scope.h"
#include "base/error.h"
#include "base/text.h"
#include "planner/caveats.h"
#include "planner/history_replay.h"
#include "planner/plan_change.h"
#include "planner/plan_notes.h"
#include "planner/slowest_jobs.h"

namespace slotwise::planner {
namespace {

constexpr int64_t kDefaultDays = 365;
constexpr double kNotableError = 0.05;
constexpr double kUnseenError = 0.0005;

using Backtests = std::map<std::string, Backtest>;

void refuse_partial_scope(const analysis::Selection& selection, std::vector<std::string>& notes) {
  const auto partial = analysis::partly_read_reservations(selection, notes);
  if (partial.empty() || selection.request().options.flag("assume-complete")) return;
  throw Error(
      "sync did not read every project that can run jobs in {}, so a plan would make it too small. "
      "Sync with a wider --scope, or pass --assume-complete if the other projects run nothing",
      name_some({partial.begin(), partial.end()}));
}

Table settings_table(const analysis::Selection& selection, Plans plans,
                     const Backtests& backtests) {
  Table table{{"reservation_id", "slot_capacity", "autoscale_max_slots", "fluid", "max_slots",
               "slot_capacity_now", "autoscale_max_slots_now", "fluid_now", "max_slots_now",
               "slowdown_share", "delay_max_seconds", "ceiling_share", "backtest_error"}};
  for (const PoolPlan& plan : plans) {
    for (size_t place = 0; place < plan.reservations.size(); ++place) {
      const std::string& id = plan.reservations[place]->id;
      Row& row = table.rows.emplace_back(Row{id});
      for (const Proposal* proposal : {&plan.planned, &plan.now}) {
        const sim::Reservation reservation = plan.reservation(*proposal, place);
        const ReservationSettings& settings = reservation.settings;
        row.insert(row.end(),
                   {settings.slot_capacity, settings.autoscale_max_slots, reservation.fluid,
                    settings.scaling_mode.empty() ? Value() : settings.max_slots});
      }
      const sim::Delays& delays = plan.planned.outcomes[place].delays;
      row.insert(row.end(), {if_known(delays, delays.slowdown),
                             if_known(delays, delays.max_seconds), ceiling_shares(selection).at(id),
                             backtests.contains(id) ? backtests.at(id).error() : Value()});
    }
  }
  std::ranges::sort(table.rows, {}, [](const Row& row) { return std::get<std::string>(row[0]); });
  return table;
}

Table purchases_table(const output::Change& change) {
  Table table{{"commitment_plan", "slot_count", "admin_project", "location", "edition"}};
  for (const output::Purchase& purchase : change.purchases) {
    if (purchase.replaces) continue;
    table.rows.push_back({purchase.plan, purchase.slot_count, purchase.pool.admin_project,
                          purchase.pool.location, purchase.pool.edition});
  }
  return table;
}

struct Totals {
  cost::Money now;
  cost::Money planned;
  bool meets_limits = true;
  Second covered_seconds = kForever;  // of the pool with the least
  Backtest backtest;

  Totals(Plans plans, const Backtests& backtests) {
    now.unpriced = planned.unpriced = plans.empty();
    for (const PoolPlan& plan : plans) {
      now += plan.monthly(plan.now.hourly_cost);
      planned += plan.monthly(plan.planned.hourly_cost);
      meets_limits &= plan.meets_limits(plan.planned.outcomes);
      covered_seconds = std::min(covered_seconds, plan.trials->covered().seconds());
    }
    if (plans.empty()) covered_seconds = 0;
    for (const auto& [id, one] : backtests) backtest += one;
  }

  cost::Money saved() const {
    return {cost::left_of(now.known, planned.known), now.unpriced || planned.unpriced};
  }
};

std::string recommendation(Plans plans, const output::Change& change, const Totals& totals,
                           const cost::Prices& prices) {
  if (plans.empty())
    return "There is nothing to size: no reservation has both settings and history.";
  const std::string actions = describe(plans, change);
  if (actions.empty())
    return "Keep today's settings: no cheaper ones were found within the delay limit.";
  const cost::Money saved = totals.saved();
  if (saved.unpriced) return actions + ".";
  if (saved.known > 0) {
    return fmt::format("{} to save {} a month ({}%).", actions, prices.readable(saved.known),
                       readable_number(std::round(1000 * saved.known / totals.now.known) / 10));
  }
  return fmt::format("{}, for {} more a month.", actions, prices.readable(-saved.known));
}

std::string backtest_note(const Backtest& backtest) {
  if (backtest.seconds == 0) return std::string(kNoBacktest);
  const std::optional<double> error = to_number(backtest.error());
  if (!error)
    return "No autoscaling was charged in the window, so the backtest has nothing to compare.";
  if (std::abs(*error) < kUnseenError)
    return "In the backtest, the replay is within 0.05% of the autoscaling that was charged.";
  return fmt::format(
      "In the backtest, the replay is {:+.1f}% off the autoscaling that was charged.{}",
      *error * 100,
      std::abs(*error) > kNotableError ? " Do not rely on smaller savings than that." : "");
}

void add_basis_notes(const PlanOptions& options, const Totals& totals, PlanNotes& notes) {
  notes.details.push_back(fmt::format(
      "{} for {} of history, not a forecast. Its costs are of capacity alone, for a month of 730 "
      "hours.",
      options.adjustments.empty() ? "This is the best plan found"
                                  : "This is the plan with your changes",
      readable_duration(static_cast<double>(totals.covered_seconds))));
  const bool is_far_off = std::abs(to_number(totals.backtest.error()).value_or(0)) > kNotableError;
  (is_far_off ? notes.warnings : notes.details).push_back(backtest_note(totals.backtest));
}

Record summary_of(const std::string& sentence, const Totals& totals, const PlanOptions& options,
                  const cost::Prices& prices, const PlanNotes& notes) {
  const cost::Money saved = totals.saved();
  return {{"recommendation", sentence},
          {"monthly_cost_now", totals.now.value()},
          {"monthly_cost_planned", totals.planned.value()},
          {"monthly_cost_saved", saved.value()},
          {"saved_share", saved.unpriced ? Value() : ratio(saved.known, totals.now.known)},
          {"currency", prices.currency()},
          {"max_delay_share", options.max_delay},
          {"meets_limit", totals.meets_limits},
          {"backtest_error", totals.backtest.error()},
          {"history_days", static_cast<double>(totals.covered_seconds) / kDay},
          {"warnings", static_cast<int64_t>(notes.warnings.size())}};
}

void add_chart(Plans plans, const std::string& id, Answer& answer) {
  for (const PoolPlan& plan : plans) {
    const auto found = std::ranges::find(plan.reservations, id, &ReservationHistory::id);
    if (found == plan.reservations.end()) continue;
    const auto place = static_cast<size_t>(found - plan.reservations.begin());
    const Size& size = plan.planned.sizes[place];
    const sim::Delays& delays = plan.planned.outcomes[place].delays;
    const bool is_standard = plan.pool.edition == "STANDARD";
    const int64_t useful =
        std::max(plan.now.sizes[place].baseline,
                 sim::slots_to_serve(plan.trials->loads()[place]->demand().peak_ms()));
    answer.sections.push_back(
        {"reservation",
         Record{{"reservation_id", id},
                {"size_slots", size.total()},
                {"useful_baseline_slots", is_standard ? 0 : useful},
                {"useful_size_slots", is_standard ? sim::kLargestStandardReservation : useful},
                {"delayed_jobs", delayed_jobs(delays)},
                {"meets_limit", delays.within(plan.goal.delay_limits[place])}}});
    answer.sections.push_back({"series", capacity_series(plan, place)});
    return;
  }
  throw UsageError("--chart: {} is not in the plan", id);
}

Table slowest_jobs_table(store::Reader& reader, Plans plans) {
  SlowestJobs slowest;
  for (const PoolPlan& plan : plans) {
    for (size_t place = 0; place < plan.reservations.size(); ++place) {
      slowest.add(plan.reservations[place]->id, *plan.trials->loads()[place],
                  plan.planned.outcomes[place].delays);
    }
  }
  return slowest.table(reader);
}

// The renewals come first. No table keeps all cores busy, so they are made at once.
std::vector<Section> advise(const analysis::Selection& selection, const cost::Prices& prices,
                            const PlanOptions& options, const RoutedLoads& loads, Plans plans) {
  const auto add_projects = [&](std::vector<Section>& sections) {
    if (selection.kept().empty())
      sections.push_back({"projects", projects_table(plans, loads, selection, prices, options)});
  };
  std::vector<Section> sections;
  if (plans.empty()) {
    sections.push_back({"renewals", renewals_table(plans)});
    add_projects(sections);
    return sections;
  }
  const auto start = [plans](auto table, const auto&... more) {
    return std::async(std::launch::async, table, plans, std::cref(more)...);
  };
  auto renewals = start(renewals_table);
  auto savings = start(savings_table);
  auto frontier = start(frontier_table, options);
  auto growth = start(growth_table);
  auto commitment_options = start(commitment_options_table, prices);
  add_projects(sections);
  sections.insert(sections.begin(),
                  {{"renewals", renewals.get()},
                   {"savings", savings.get()},
                   {"frontier", frontier.get()},
                   {"slowest_jobs", slowest_jobs_table(selection.reader(), plans)},
                   {"growth", growth.get()},
                   {"commitment_options", commitment_options.get()}});
  return sections;
}

std::string projects_note(const analysis::Selection& selection) {
  const WindowSet kept = selection.kept();
  if (kept.empty()) {
    return "Each project's costs assume that it alone moves, so the savings do not add up. On "
           "demand, a project gets about 2,000 slots at most.";
  }
  return fmt::format(
      "Comparing projects on demand and in reservations takes every job, and not all "
      "are stored before {}. Start later with --from.",
      format_time(to_micros(kept.hull().to)));
}

}  // namespace

Answer plan(store::Reader& reader, const Request& request) {
  const analysis::Selection selection = replay_selection(
      reader, request, request.options.flag("recent") ? kRecentDays : kDefaultDays);
  const cost::Prices prices(request.config);
  const PlanOptions options = PlanOptions::of(reader, request, selection.zone);
  Answer answer = selection.answer({});
  refuse_partial_scope(selection, answer.notes);

  const std::shared_ptr<Workload> workload = Workload::of(selection);
  const std::vector<PoolPlan> plans = PoolPlan::of(selection, prices, options, *workload);
  const Backtests& errors = backtests(selection, prices, *workload);
  const Totals totals(plans, errors);
  output::Change change = change_of(plans, {selection.capacity(), request.config});
  const std::string sentence = recommendation(plans, change, totals, prices);
  change.remarks = {sentence, backtest_note(totals.backtest)};
  if (options.at > options.today)
    change.remarks.push_back("It is planned for " + format_day(options.at) + ".");

  const std::string format = request.options.text("format").value_or("");
  const bool is_change = format == "ddl" || format == "terraform";
  const bool advises = !is_change && !request.options.flag("brief");
  const RoutedLoads& loads = workload->routed(selection, options.today);
  const std::vector<Section> advice =
      advises ? advise(selection, prices, options, loads, plans) : std::vector<Section>();
  PlanNotes notes{answer.notes};
  if (!plans.empty()) add_basis_notes(options, totals, notes);
  add_plan_notes(selection, prices, loads, plans, change,
                 advises ? std::get<Table>(advice.front().content) : Table(), notes);
  workload->add_notes(notes.warnings);
  add_replay_caveats(selection, prices, notes.warnings, notes.details);
  if (advises && !selection.covered().empty()) notes.details.push_back(projects_note(selection));
  answer.notes = notes.warnings;
  answer.notes.insert(answer.notes.end(), notes.details.begin(), notes.details.end());

  if (is_change) {
    answer.text = format == "ddl" ? output::to_ddl(change) : output::to_terraform(change);
    return answer;
  }
  answer.table = settings_table(selection, plans, errors);
  answer.sections.push_back({"summary", summary_of(sentence, totals, options, prices, notes)});
  answer.sections.push_back({"commitments", purchases_table(change)});
  if (const auto name = request.options.text("chart")) {
    add_chart(plans, analysis::resolve_reservation(reader, *name), answer);
  }
  answer.sections.insert(answer.sections.end(), advice.begin(), advice.end());
  return answer;
}

}  // namespace slotwise::planner
