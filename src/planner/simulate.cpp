#include "planner/simulate.h"

#include <algorithm>

#include "analysis/scope.h"
#include "base/error.h"
#include "base/text.h"
#include "cost/ledger.h"
#include "model/reservation_id.h"
#include "planner/caveats.h"
#include "planner/changed_capacity.h"
#include "planner/history_replay.h"
#include "planner/on_demand_costs.h"
#include "planner/slowest_jobs.h"

namespace slotwise::planner {
namespace {

double slot_seconds(int64_t slot_ms) { return static_cast<double>(slot_ms) / 1000; }

// The workload after the scenario's moves and growth.
class ChangedLoads {
 public:
  ChangedLoads(const Workload& workload, const Scenario& scenario, const ChangedCapacity& capacity)
      : workload_(&workload), factor_(scenario.load) {
    for (const auto& [project, target] : scenario.moves) {
      const auto known = std::ranges::find(workload.projects, project);
      if (known == workload.projects.end()) continue;
      const bool leaves = target == "none" || target == analysis::kOnDemand;
      const ReservationHistory* to =
          leaves ? nullptr : capacity.history.find(capacity.resolve(target));
      if (!leaves && to == nullptr) throw UsageError("no settings of {} are stored", target);
      targets_[known - workload.projects.begin()] = to;
    }
    if (!is_changed()) return;
    for (const auto& [id, load] : workload.reserved) {
      const std::optional<ReservationId> parts = ReservationId::parse(id);
      copy_jobs(load, parts ? parts->location : "", id);
    }
    for (const auto& [location, load] : workload.on_demand) copy_jobs(load, location, "");
    for (auto& [id, load] : loads_) load.finish();
  }

  const Loads& all() const { return is_changed() ? loads_ : workload_->reserved; }
  const sim::Load& of(const std::string& id) const {
    const auto found = all().find(id);
    return found != all().end() ? found->second : workload_->load("");
  }

  // What all on-demand queries cost after the moves.
  cost::Money on_demand_cost(const analysis::Selection& selection,
                             const cost::Prices& prices) const {
    cost::Money total;
    for (const auto& [where, costs] : read_on_demand_costs(selection, prices)) {
      const auto project = std::ranges::find(workload_->projects, where.second);
      const auto target = targets_.find(project - workload_->projects.begin());
      const bool moves = target != targets_.end();
      if (moves && target->second == nullptr) total += costs.if_moved;
      if (!moves || target->second == nullptr || target->second->location != where.first) {
        total += costs.charged;
      }
    }
    return total * factor_;
  }

 private:
  bool is_changed() const { return factor_ != 1 || !targets_.empty(); }

  // An empty ID is on-demand. Jobs stay in their location.
  void copy_jobs(const sim::Load& load, const std::string& location, const std::string& from_id) {
    for (const sim::Job& job : load.jobs()) {
      const std::string* id = &from_id;
      if (const auto target = targets_.find(job.project); target != targets_.end()) {
        if (target->second == nullptr) continue;
        if (target->second->location == location) id = &target->second->id;
      }
      if (id->empty()) continue;
      loads_.try_emplace(*id, load.demand().window()).first->second.copy_job(load, job, factor_);
    }
  }

  const Workload* workload_;
  double factor_;
  std::map<size_t, const ReservationHistory*> targets_;  // by project; null is on-demand
  Loads loads_;
};

void refuse_idle_projects(const Workload& workload, const Scenario& scenario) {
  for (const auto& [project, target] : scenario.moves) {
    if (project.empty() || !std::ranges::contains(workload.projects, project)) {
      throw UsageError("project '{}' used no slots in the window", project);
    }
  }
}

Row replay_row(const std::string& id, const ReservationReplay& replay) {
  if (replay.covered_seconds == 0) {
    return {id,
            replay.without_settings_ms > 0 ? slot_seconds(replay.without_settings_ms) : Value()};
  }
  if (id == cost::kUnassigned) return {id, 0.0, int64_t{0}, 0.0, int64_t{0}, replay.cost.value()};
  const sim::Delays& delays = replay.delays;
  return {id,
          slot_seconds(replay.usage.used_ms),
          replay.baseline_slot_seconds,
          slot_seconds(replay.usage.borrowed_ms),
          replay.usage.autoscale_slot_seconds,
          replay.cost.value(),
          if_known(delays, delays.p95_seconds),
          if_known(delays, delays.max_seconds),
          delayed_jobs(delays),
          if_known(delays, delays.slowdown),
          slot_seconds(replay.unserved_ms)};
}

void add_replay_notes(const std::string& id, const ReservationReplay& replay, bool is_backtest,
                      std::vector<std::string>& notes) {
  if (replay.unserved_ms > 0) {
    notes.push_back(
        fmt::format("{} has too few slots ever to finish {} slot-seconds of its work, so its "
                    "delays are unknown.",
                    id, readable_number(slot_seconds(replay.unserved_ms))));
  } else if (!replay.delays.known) {
    notes.push_back(fmt::format(
        "So much work piles up in {} that it is replayed as one backlog, and the delays of its "
        "jobs are unknown. In BigQuery many would time out.",
        id));
  }
  if (replay.without_settings_ms > 0) {
    notes.push_back(
        fmt::format("{} used {} slot-seconds while no settings of it are stored. They are not "
                    "replayed or costed.",
                    id, readable_number(slot_seconds(replay.without_settings_ms))));
  }
  const Second compared = replay.backtest.seconds;
  if (is_backtest && compared > 0 && compared < replay.covered_seconds) {
    notes.push_back(fmt::format(
        "The charges of {} are stored for {} of the {} replayed. Its error is for that time.", id,
        readable_duration(static_cast<double>(compared)),
        readable_duration(static_cast<double>(replay.covered_seconds))));
  }
}

void add_assumed_settings_note(const analysis::Selection& selection, Answer& answer) {
  std::vector<std::string> ids;
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (reservation.assumed_until > selection.window.from) ids.push_back(reservation.id);
  }
  if (ids.empty()) return;
  answer.notes.push_back(
      fmt::format("A later snapshot stands in for the past settings of {}.", name_some(ids)));
}

}  // namespace

Answer simulate(store::Reader& reader, const Request& request) {
  const analysis::Selection selection = replay_selection(reader, request, kRecentDays);
  const cost::Prices prices(request.config);
  const Scenario scenario = Scenario::of(request.options);
  const bool is_backtest = scenario.empty();
  const ChangedCapacity capacity(selection, scenario);
  const std::shared_ptr<Workload> workload = Workload::of(selection);
  refuse_idle_projects(*workload, scenario);
  const ChangedLoads loads(*workload, scenario, capacity);
  const ChangedLoads warm_up(*workload->warm_up, scenario, capacity);
  HistoryReplay replays = replay_history(selection, prices, capacity.history, capacity.fluid_ids,
                                         std::bind_front(&ChangedLoads::of, &loads),
                                         std::bind_front(&ChangedLoads::of, &warm_up), is_backtest);
  for (const auto& [id, load] : loads.all()) {
    const int64_t used_ms = load.demand().total_ms();
    if (used_ms > 0) replays.try_emplace(id, ReservationReplay{.without_settings_ms = used_ms});
  }

  Answer answer = selection.answer({"reservation_id", "used_slot_seconds", "baseline_slot_seconds",
                                    "borrowed_slot_seconds", "autoscale_slot_seconds", "cost",
                                    "delay_p95_seconds", "delay_max_seconds", "delayed_jobs",
                                    "slowdown_share", "unserved_slot_seconds", "ceiling_share"});
  std::vector<std::string>& columns = answer.table.columns;
  const size_t before_ceiling = columns.size() - 1;
  if (is_backtest) columns.insert(columns.end(), {"charged_autoscale_slot_seconds", "error"});
  const std::map<std::string, double>& at_ceiling = ceiling_shares(selection);
  cost::Money total;
  Backtest backtest;
  SlowestJobs slowest;
  for (const auto& [id, replay] : replays) {
    Row& row = answer.table.rows.emplace_back(replay_row(id, replay));
    row.resize(before_ceiling);
    row.push_back(at_ceiling.contains(id) ? Value(at_ceiling.at(id)) : Value());
    if (is_backtest && replay.backtest.seconds > 0) {
      row.insert(row.end(), {replay.backtest.charged, replay.backtest.error()});
    }
    total += replay.covered_seconds > 0 ? replay.cost : cost::Money::of(std::nullopt);
    backtest += replay.backtest;
    slowest.add(id, loads.of(id), replay.delays);
    add_replay_notes(id, replay, is_backtest, answer.notes);
  }
  if (!scenario.moves.empty()) {
    const cost::Money on_demand = loads.on_demand_cost(selection, prices);
    answer.table.rows.push_back(
        {std::string(analysis::kOnDemand), {}, {}, {}, {}, on_demand.value()});
    total += on_demand;
    answer.notes.emplace_back(
        "The (on-demand) row is the cost of all on-demand queries after the moves.");
    selection.note_missing_jobs(answer.notes);
  }
  for (Row& row : answer.table.rows) row.resize(columns.size());

  Record summary{{"cost", replays.empty() ? Value() : total.value()},
                 {"currency", prices.currency()}};
  if (is_backtest) summary.emplace_back("error", backtest.error());
  answer.sections.push_back({"summary", summary});
  answer.sections.push_back({"slowest_jobs", slowest.table(reader)});
  if (is_backtest && backtest.seconds == 0) answer.notes.emplace_back(kNoBacktest);
  if (selection.covered().seconds() < selection.window.seconds()) {
    answer.notes.emplace_back("Only the time for which jobs were read is replayed and costed.");
  }
  answer.notes.insert(answer.notes.end(), capacity.notes.begin(), capacity.notes.end());
  analysis::partly_read_reservations(selection, answer.notes);
  workload->add_notes(answer.notes);
  add_assumed_settings_note(selection, answer);
  add_replay_caveats(selection, prices, answer.notes, answer.notes);
  return answer;
}

}  // namespace slotwise::planner
