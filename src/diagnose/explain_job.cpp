// Splits the time by which a job overran its usual run among the causes. Each step takes the
// seconds that its evidence supports and leaves the rest to the next.

#include <fmt/format.h>

#include <span>

#include "analysis/scope.h"
#include "base/text.h"
#include "diagnose/plan.h"
#include "diagnose/shortage.h"
#include "diagnose/statistics.h"
#include "diagnose/usual.h"
#include "model/reservation_id.h"

namespace slotwise::diagnose {
namespace {

constexpr double kLeastShare = 0.1;     // of the delay, for a cause to be named
constexpr double kNotableShare = 0.25;  // of a run, for anything to be called a delay
constexpr double kSameWork = 1.2;       // times the usual slot time or bytes
constexpr size_t kRunsMeasured = 3;

// How many times the usual; 1 if either is unknown.
double growth(std::optional<double> value, std::optional<double> usual) {
  return value && usual.value_or(0) > 0 ? *value / *usual : 1;
}

// Factors multiply, so each one's part of their product is its part of the logarithm.
double share_of_growth(double factor, double product) {
  if (factor < kSameWork || product <= 1) return 0;
  return std::min(1.0, std::log(factor) / std::log(product));
}

class JobExplainer {
 public:
  JobExplainer(const analysis::Selection& selection, const JobRecord& job)
      : selection_(selection),
        job_(job),
        usual_(read_usual(selection, job)),
        use_(read_job_use(selection.reader(), job)),
        reservation_(selection.capacity().find(use_.reservation_id)),
        name_(reservation_name(use_.reservation_id)),
        run_seconds_(job.run_seconds().value_or(0)) {
    if (!job_.slot_ms && !use_.seconds.empty()) job_.slot_ms = use_.slot_ms();
    if (capacity_known()) full_ = time_full(selection, use_.reservation_id, job.lifetime());
    result_ = Explanation::of_run(job_, usual_);
  }

  Explanation explain() && {
    if (job_.cache_hit) {
      result_.without_cause = "The result came from the cache, so no slots were needed.";
    } else if (usual_.known()) {
      explain_overrun();
    } else {
      explain_lone_run();
    }
    explain_queue();
    add_limits();
    return std::move(result_);
  }

 private:
  bool capacity_known() const { return own_limit(reservation_, job_.lifetime().from).has_value(); }

  void explain_queue() {
    const double delay = unusual_wait(job_, usual_);
    if (delay == 0) return;
    result_.add(
        {"queued", delay,
         fmt::format("It waited {} in the queue{}{}.", readable_duration(job_.queue_seconds()),
                     usual_.known() ? " instead of " + readable_duration(usual_.queue_seconds) : "",
                     why_queued(delay))});
  }

  std::string why_queued(double delay) {
    const Window wait = job_.queue_window();
    std::string batch = job_.priority == "BATCH" ? ". It had batch priority" : "";
    if (!is_reserved(use_.reservation_id)) return batch;
    const auto demand = read_demand(selection_.reader(), use_.reservation_id, wait);
    const auto running =
        static_cast<int64_t>(median_of(demand, &store::DemandSecond::running_jobs).value_or(0));
    const Shortage shortage = shortage_in(full_.clip(wait), demand);
    if (shortage.seconds.seconds() >= kNotableShare * wait.seconds()) {
      Explanation unused;
      // The competitors that are listed are those behind the longer delay.
      const bool listed =
          !result_.competitors.rows.empty() && run_seconds_ - usual_.run_seconds > delay;
      const std::string holder =
          name_competitors(selection_, shortage, {}, listed ? unused : result_);
      return fmt::format(": {} was full with {} running{}{}{}", name_, counted(running, "job"),
                         holder.empty() ? "" : ", and ", holder, batch);
    }
    if (running == 0 || !capacity_known()) return batch;
    return fmt::format(
        ": {} had free slots, so the {} running may have been its concurrency limit{}", name_,
        counted(running, "job"), batch);
  }

  // When more slots would have helped and there were none. Without a capacity record, only work
  // that the job had ready and could not start tells.
  WindowSet starved_seconds() const {
    WindowSet starved;
    if (!is_reserved(use_.reservation_id)) return starved;
    const Window run = job_.run_window();
    for (Second second = run.from; second < run.to; ++second) {
      const JobSecond* own = use_.at(second);
      const auto runnable = own != nullptr ? own->runnable_units : std::nullopt;
      if (capacity_known() ? full_.contains(second) && runnable != 0 : runnable > 0) {
        starved.add({second, second + 1});
      }
    }
    return starved;
  }

  Shortage shortage_in(const WindowSet& seconds,
                       const std::vector<store::DemandSecond>& demand) const {
    PressureMeter meter(reservation_);
    for (const store::DemandSecond& all : demand) {
      const JobSecond* own = use_.at(all.second);
      if (seconds.contains(all.second)) meter.add(all, own != nullptr ? own->slot_ms : 0, 1);
    }
    return {use_.reservation_id, seconds, job_.key, meter.mean()};
  }

  Shortage shortage_while_running() const {
    const WindowSet starved = starved_seconds();
    Shortage shortage =
        shortage_in(starved, read_demand(selection_.reader(), use_.reservation_id, starved.hull()));
    const double share = static_cast<double>(starved.seconds()) / job_.run_window().seconds();
    shortage.was_full = fmt::format(
        "{} {}{}", name_, capacity_known() ? "was full" : "left work waiting for slots",
        share < 1 - kLeastShare ? fmt::format(" for {} of the run", percent(share)) : "");
    return shortage;
  }

  // Weighted by the run's own use, so that the seconds in which it did its work count most.
  Pressure pressure_during(const JobRecord& run) const {
    const JobUse use = read_job_use(selection_.reader(), run);
    if (!is_reserved(use.reservation_id)) {
      const double slots = run.avg_slots().value_or(0);
      return {.limit = slots, .use = slots};
    }
    PressureMeter meter(selection_.capacity().find(use.reservation_id));
    for (const auto& all : read_demand(selection_.reader(), use.reservation_id, run.run_window())) {
      if (const JobSecond* own = use.at(all.second)) meter.add(all, own->slot_ms, own->slot_ms);
    }
    return meter.mean();
  }

  std::string fewer_slots(bool same_work) const {
    return fmt::format("{} got {} slots instead of {}",
                       same_work ? "The work was the same, but it" : "It",
                       readable_number(job_.avg_slots().value_or(0)),
                       readable_number(usual_.avg_slots().value_or(0)));
  }

  double blame_capacity(double delay, double least, bool same_work) {
    if (delay < least) return 0;
    Shortage shortage = shortage_while_running();
    // A second without slots costs a second at most.
    delay = std::min<double>(delay, shortage.seconds.seconds());
    if (delay < least) return 0;
    const auto runs = std::span(usual_.runs).first(std::min(kRunsMeasured, usual_.runs.size()));
    std::vector<Pressure> pressures;
    for (const JobRecord& run : runs) pressures.push_back(pressure_during(run));
    shortage.usual = median_pressure(pressures);
    shortage.usual_window = usual_.typical().run_window();
    if (usual_.typical().reservation_id != job_.reservation_id) {
      shortage.moved_from = usual_.typical().reservation_id;
    }
    shortage.missing = std::max(0.0, (shortage.usual.use - shortage.usual.others) -
                                         (shortage.now.use - shortage.now.others));
    shortage.crowding = shortage.now.others - shortage.usual.others;
    shortage.effect = fewer_slots(same_work);
    return blame_shortage(selection_, shortage, delay, result_);
  }

  void blame_work(double work, double data, double seconds) {
    const std::string read = readable_bytes(job_.bytes_processed.value_or(0));
    std::string because;
    if (data >= kSameWork) {
      because = fmt::format(": it processed {} instead of {}", read,
                            readable_bytes(*usual_.bytes_processed));
    } else if (job_.bytes_processed > 0 && usual_.bytes_processed > 0) {
      because = fmt::format(
          ", though it processed no more data ({}). Look for a join that grew or "
          "a plan that changed",
          read);
    }
    result_.add(
        {"more_work", seconds, fmt::format("It did {} the usual work{}.", times(work), because)});
  }

  std::string_view not_slow() const {
    if (!job_.finished()) return "It has not yet run for longer than usual.";
    if (!job_.error_reason.empty()) return "It had not run for longer than usual by then.";
    return run_seconds_ < (1 - kNotableShare) * usual_.run_seconds
               ? "It was not slow."
               : "That is within the normal variation of this query.";
  }

  void explain_overrun() {
    const double delay = unusual_overrun(job_, usual_);
    if (delay == 0) {
      result_.without_cause = not_slow();
      return;
    }
    const double least = kLeastShare * delay;
    const double data = growth(job_.bytes_processed, usual_.bytes_processed);
    const double work = job_.slot_ms ? growth(job_.slot_ms, usual_.slot_ms) : data;
    const Plan plan = read_plan(selection_.reader(), job_);
    const Plan usual_plan =
        plan.stages.empty() ? Plan() : read_plan(selection_.reader(), usual_.typical());

    // A straggler that only grew with the data is more work, not skew.
    double skew = std::min(delay, plan.straggler_seconds() -
                                      usual_plan.straggler_seconds() * std::max({1.0, work, data}));
    if (skew < least) skew = 0;
    const double rest = delay - skew;
    double working = rest * share_of_growth(work, 1 + rest / std::max(usual_.run_seconds, 0.001));
    double slowed = rest - working;
    slowed -= blame_capacity(slowed, least, work < kSameWork && work > 1 / kSameWork);

    // Spilling slows the workers and also burns slot time that the data does not explain.
    const auto usual_spill = usual_plan.total(&Stage::spilled_bytes);
    if (plan.total(&Stage::spilled_bytes) > 2 * usual_spill.value_or(0) * std::max(1.0, data)) {
      const double burnt = working * (1 - share_of_growth(data, work));
      const double spill = std::min(slowed + burnt, plan.spilling_seconds(run_seconds_));
      if (spill >= least) {
        result_.add({"spill", spill, spill_evidence(plan, usual_plan)});
        working -= std::max(0.0, spill - slowed);
        slowed = std::max(0.0, slowed - spill);
      }
    }
    if (skew > 0) result_.add({"skew", skew, skew_evidence(plan, usual_plan)});
    if (working >= least) blame_work(work, data, working);
    if (slowed >= kNotableShare * delay) explain_rest(slowed, plan);
  }

  // BigQuery's flags carry no seconds, so they only get what nothing else accounts for.
  void explain_rest(double seconds, const Plan& plan) {
    const Insights now = read_insights(selection_.reader(), job_);
    const Insights before = read_insights(selection_.reader(), usual_.typical());
    if (now.skew && !before.skew) {
      result_.add(
          {"skew", seconds, "BigQuery flagged a skewed partition, unlike in the usual run."});
    } else if (now.out_of_shuffle_quota && !before.out_of_shuffle_quota) {
      result_.add({"spill", seconds,
                   "BigQuery flagged that it ran out of shuffle quota, unlike in the usual run."});
    } else {
      admit_unexplained(seconds, plan);
      if (now.slot_contention)
        result_.notes.emplace_back("BigQuery flagged that the job waited for slots.");
    }
  }

  std::optional<std::string> at_on_demand_limit() const {
    if (!use_.reservation_id.empty()) return std::nullopt;
    const double share = share_at_on_demand_limit(selection_.reader(), job_);
    if (share < kNotableShare) return std::nullopt;
    return fmt::format(
        "It ran on-demand, and for {} of the run its project was at about {} slots, the most that "
        "Google normally gives one.",
        percent(share), readable_number(kOnDemandSlots));
  }

  void admit_unexplained(double seconds, const Plan& plan) {
    std::string capacity = fmt::format("{} had free slots, so no other job is to blame", name_);
    if (use_.reservation_id.empty()) {
      capacity = "it ran on-demand, where Google decides how many slots a project gets";
    } else if (!is_reserved(use_.reservation_id)) {
      capacity = "it ran in Google's shared pool, which promises no slots";
    } else if (!capacity_known()) {
      capacity = fmt::format("the capacity of {} is not known", name_);
    } else if (full_.seconds_in(job_.run_window()) >= kNotableShare * run_seconds_) {
      capacity = fmt::format("{} was full, but no other job kept this one from slots", name_);
    }
    const std::string_view stages =
        plan.stages.empty() ? " Its plan is not stored, so spill and skew cannot be told." : "";
    result_.without_cause =
        at_on_demand_limit().value_or(fmt::format("No cause was found: {}.{}", capacity, stages));
    if (result_.causes.empty()) return;
    result_.notes.push_back(
        fmt::format("{} of the delay is not explained.{}", readable_duration(seconds), stages));
  }

  // With nothing to compare with, only what held the job up for a good part of its run is named.
  void explain_lone_run() {
    result_.notes.emplace_back(
        "No other successful run of this query is stored, so whether it was slow or did more work "
        "than usual cannot be told.");
    result_.without_cause =
        at_on_demand_limit().value_or("Nothing that is stored shows it being held up.");
    const double least = std::max(1.0, kNotableShare * run_seconds_);
    const Plan plan = read_plan(selection_.reader(), job_);
    const double skew = std::min(run_seconds_, plan.straggler_seconds());
    if (skew >= least) result_.add({"skew", skew, skew_evidence(plan, {})});
    // Stages that spill also do useful work.
    const double spill = plan.spilling_seconds(run_seconds_) / 2;
    if (spill >= least) result_.add({"spill", spill, spill_evidence(plan, {})});
    Shortage shortage = shortage_while_running();
    if (shortage.now.use == 0) return;
    // The day before stands in for the usual capacity.
    shortage.usual.limit = own_limit(reservation_, job_.lifetime().from - kDay);
    shortage.crowding = shortage.now.others;
    shortage.missing = shortage.now.use;
    shortage.effect = fmt::format("It got {} slots", readable_number(job_.avg_slots().value_or(0)));
    const double cut =
        std::max(0.0, shortage.usual.limit.value_or(0) - shortage.now.limit.value_or(0));
    const double taken = (shortage.now.others + cut) / (shortage.now.use + cut);
    const double delay = std::min<double>(run_seconds_ - skew, shortage.seconds.seconds()) * taken;
    if (delay >= least) blame_shortage(selection_, shortage, delay, result_);
  }

  void add_limits() {
    std::vector<std::string>& notes = result_.notes;
    if (!job_.finished()) notes.emplace_back("The job has not finished: figures are those so far.");
    if (use_.estimated) notes.emplace_back(kEstimatedUseNote);
    const Second earliest =
        usual_.known() ? to_second(std::ranges::min(usual_.runs, {}, &JobRecord::created).created)
                       : to_second(job_.created) - kRecent;
    selection_.over({std::min(earliest, job_.lifetime().from), job_.lifetime().to})
        .note_missing_jobs(notes);
    if (!is_reserved(use_.reservation_id)) return;
    if (!capacity_known()) {
      notes.push_back(fmt::format(
          "The capacity of {} at the time is not stored, so whether it was full cannot be told.",
          name_));
    } else if (job_.lifetime().from < reservation_->assumed_until) {
      notes.push_back(fmt::format(
          "Later settings of {} stand in for those at the time, so a cut would not show.", name_));
    }
    std::vector<std::string> unused;
    if (analysis::partly_read_reservations(selection_, unused).contains(use_.reservation_id)) {
      notes.push_back(fmt::format(
          "Not every project of {} was read, so it may have been fuller than it seems.", name_));
    }
  }

  const analysis::Selection& selection_;
  JobRecord job_;
  Usual usual_;
  JobUse use_;
  const ReservationHistory* reservation_;
  std::string name_;  // of the reservation
  double run_seconds_;
  WindowSet full_;
  Explanation result_;
};

}  // namespace

Explanation explain_job(const analysis::Selection& selection, const JobRecord& job) {
  return job.is_script ? explain_script(selection, job) : JobExplainer(selection, job).explain();
}

}  // namespace slotwise::diagnose
