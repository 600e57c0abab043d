// Explains a reservation's period against the same hours of earlier weeks. Delays are summed over
// its jobs.

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "diagnose/shortage.h"
#include "diagnose/statistics.h"
#include "model/reservation_id.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

constexpr Second kWeek = 7 * kDay;
constexpr int kWeeksCompared = 4;
constexpr double kUnusual = 1.5;  // times the usual
constexpr double kLeastSeconds = 10;
constexpr double kLeastShare = 0.1;

// A reservation over one stretch of time. The `_seconds` of jobs are summed over them.
struct Stretch {
  Window window;
  WindowSet full;
  double full_seconds = 0;
  double slot_seconds = 0;
  double running_seconds = 0;
  double running_while_full_seconds = 0;
  double queued_seconds = 0;
  double most_queued = 0;
  Pressure while_busy;
  Pressure while_full;
};

Stretch read_stretch(const analysis::Selection& selection, const std::string& id, Window window) {
  Stretch stretch{window, time_full(selection, id, window)};
  stretch.full_seconds = stretch.full.seconds();
  const ReservationHistory* reservation = selection.capacity().find(id);
  PressureMeter busy(reservation);
  PressureMeter full(reservation);
  for (const store::DemandSecond& demand : read_demand(selection.reader(), id, window)) {
    stretch.slot_seconds += demand.slot_ms / 1000.0;
    stretch.running_seconds += demand.running_jobs;
    stretch.queued_seconds += demand.pending_jobs;
    stretch.most_queued = std::max<double>(stretch.most_queued, demand.pending_jobs);
    busy.add(demand, 0, demand.slot_ms);
    if (stretch.full.contains(demand.second)) {
      stretch.running_while_full_seconds += demand.running_jobs;
      full.add(demand, 0, 1);
    }
  }
  stretch.while_busy = busy.mean();
  stretch.while_full = full.mean();
  return stretch;
}

// Only weeks that were wholly read count. They follow the zone's clock, as schedules do.
std::vector<Stretch> earlier_weeks(const analysis::Selection& selection, const std::string& id,
                                   const std::string& location) {
  std::vector<Stretch> weeks;
  for (int back = 1; back <= kWeeksCompared; ++back) {
    const Second from = selection.zone.from_wall_clock(
        selection.zone.wall_clock(selection.window.from) - back * kWeek);
    const Window window{from, from + selection.window.seconds()};
    if (selection.over(window).covered(location).seconds() == window.seconds()) {
      weeks.push_back(read_stretch(selection, id, window));
    }
  }
  return weeks;
}

Stretch median_week(const std::vector<Stretch>& weeks) {
  Stretch usual;
  if (weeks.empty()) return usual;
  for (double Stretch::* figure :
       {&Stretch::full_seconds, &Stretch::slot_seconds, &Stretch::running_seconds,
        &Stretch::running_while_full_seconds, &Stretch::queued_seconds}) {
    usual.*figure = *median_of(weeks, figure);
  }
  usual.window = std::ranges::find(weeks, usual.slot_seconds, &Stretch::slot_seconds)->window;
  std::vector<Pressure> pressures;
  pressures.reserve(weeks.size());
  for (const Stretch& week : weeks) pressures.push_back(week.while_busy);
  usual.while_busy = median_pressure(pressures);
  return usual;
}

bool stands_out(double seconds, double usual_seconds) {
  return seconds >= kUnusual * usual_seconds && seconds - usual_seconds >= kLeastSeconds;
}

class PeriodExplainer {
 public:
  PeriodExplainer(const analysis::Selection& selection, const std::string& id, Stretch usual)
      : selection_(selection),
        id_(id),
        name_(reservation_name(id)),
        now_(read_stretch(selection, id, selection.window)),
        usual_(std::move(usual)) {}

  Explanation explain() && {
    const double seconds = now_.window.seconds();
    result_.headline = fmt::format(
        "{} used {} slots on average{}.", name_, readable_number(now_.slot_seconds / seconds),
        usually(readable_number(usual_.slot_seconds / seconds) + " at this time of the week"));
    result_.without_cause = nothing_unusual();
    blame_work(blame_capacity());
    blame_queue();
    const auto known = [&](double value) { return has_usual() ? Value(value) : Value(); };
    result_.summary = {
        {"reservation_id", id_},
        {"avg_slots", now_.slot_seconds / seconds},
        {"usual_avg_slots", known(usual_.slot_seconds / seconds)},
        {"full_seconds", own_limit_now() ? Value(now_.full_seconds) : Value()},
        {"usual_full_seconds", own_limit_now() ? known(usual_.full_seconds) : Value()},
        {"queue_seconds", now_.queued_seconds},
        {"usual_queue_seconds", known(usual_.queued_seconds)}};
    if (!own_limit_now()) {
      result_.without_cause = "Its use and its queue show no cause.";
      result_.notes.push_back(fmt::format(
          "The capacity of {} at the time is not stored, so whether it was full cannot be told.",
          name_));
    }
    return std::move(result_);
  }

 private:
  bool has_usual() const { return !usual_.window.empty(); }
  std::string usually(const std::string& text) const {
    return has_usual() ? ", usually " + text : "";
  }
  std::optional<double> own_limit_now() const {
    return own_limit(selection_.capacity().find(id_), now_.window.to - 1);
  }

  std::string nothing_unusual() const {
    if (now_.full_seconds < kLeastShare * now_.window.seconds()) {
      return has_usual() ? "It was seldom full, and jobs queued no longer than usual."
                         : "It was seldom full, and jobs hardly queued.";
    }
    return fmt::format("It was full for {}{}.{}", readable_duration(now_.full_seconds),
                       usually(readable_duration(usual_.full_seconds)),
                       usual_.full_seconds * kUnusual > now_.full_seconds
                           ? " That is routine: it is short of slots at this time most weeks."
                           : "");
  }

  double blame_capacity() {
    if (!stands_out(now_.full_seconds, usual_.full_seconds) &&
        !stands_out(now_.running_while_full_seconds, usual_.running_while_full_seconds)) {
      return 0;
    }
    Shortage shortage{id_,          now_.full, std::nullopt, now_.while_full, usual_.while_busy,
                      usual_.window};
    const double use = shortage.now.use;
    // A job that fills a reservation by itself competes with nobody.
    if (now_.running_while_full_seconds < kUnusual * now_.full_seconds) {
      shortage.now.others = 0;
    } else {
      shortage.crowding = use * (1 - usual_.slot_seconds / now_.slot_seconds);
    }
    shortage.missing = std::max(shortage.crowding, shortage.usual.use - use);
    if (shortage.missing <= 0) shortage.missing = use;
    shortage.effect =
        fmt::format("Its jobs were short of slots for {}{}", readable_duration(now_.full_seconds),
                    usually(readable_duration(usual_.full_seconds)));
    shortage.was_full = name_ + " was full";
    const double delay =
        std::min(now_.running_while_full_seconds - usual_.running_while_full_seconds,
                 now_.running_seconds - usual_.running_seconds);
    return delay <= 0 ? 0 : blame_shortage(selection_, shortage, delay, result_);
  }

  void blame_work(double accounted_seconds) {
    if (!has_usual() || !stands_out(now_.slot_seconds, usual_.slot_seconds)) return;
    const double longer = now_.running_seconds - usual_.running_seconds;
    if (longer - accounted_seconds < std::max(1.0, kLeastShare * longer)) return;
    const Holders holders = read_holders(selection_, WindowSet(now_.window),
                                         "reservation_id = " + store::quoted(id_), 1);
    std::string evidence = usual_.slot_seconds == 0
                               ? "It is usually idle then."
                               : fmt::format("Its jobs did {} the usual work.",
                                             times(now_.slot_seconds / usual_.slot_seconds));
    for (const auto& [job, slot_ms] : holders.heaviest) {
      evidence += fmt::format(" The heaviest, {}, did {} of it.", job.job_id,
                              percent(slot_ms / 1000.0 / now_.slot_seconds));
    }
    // What was added while slots were free delayed nobody else, so it never outranks a shortage.
    const double seconds = longer - accounted_seconds;
    result_.causes.push_back(
        {"more_work", accounted_seconds > 0 ? std::min(seconds, accounted_seconds / 2) : seconds,
         evidence});
  }

  void blame_queue() {
    const double delay = now_.queued_seconds - usual_.queued_seconds;
    if (!stands_out(now_.queued_seconds, usual_.queued_seconds) ||
        delay < kLeastShare * now_.running_seconds) {
      return;
    }
    result_.causes.push_back(
        {"queued", delay,
         fmt::format("Jobs waited in the queue for {} in all{}, and up to {} at once.",
                     readable_duration(now_.queued_seconds),
                     usually(readable_duration(usual_.queued_seconds)),
                     readable_number(now_.most_queued))});
  }

  const analysis::Selection& selection_;
  std::string id_;
  std::string name_;
  Stretch now_;
  Stretch usual_;
  Explanation result_;
};

}  // namespace

Explanation explain_period(const analysis::Selection& selection) {
  const std::vector<std::string>& ids = selection.filters.reservation_ids;
  const auto parts = ids.size() == 1 ? ReservationId::parse(ids.front()) : std::nullopt;
  if (!parts)
    throw UsageError("--reservation: a period is explained for one reservation of your own");
  if (selection.window.seconds() > kWeek) {
    throw UsageError(
        "a period of {} is too long to explain: it is compared with earlier weeks, "
        "so it may last 7 days at most",
        readable_duration(selection.window.seconds()));
  }
  const analysis::Selection everything = selection.unfiltered();
  const Second covered = everything.covered(parts->location).seconds();
  if (covered == 0) {
    throw NotFoundError(
        "no jobs were read for this period; `slotwise status` shows the time that was");
  }
  const std::vector<Stretch> weeks = earlier_weeks(everything, ids.front(), parts->location);
  Explanation result = PeriodExplainer(everything, ids.front(), median_week(weeks)).explain();
  result.summary.emplace_back("earlier_weeks", std::ssize(weeks));
  if (!result.causes.empty()) {
    result.notes.emplace_back(
        "Each delay is summed over the reservation's jobs, so it can be longer than the period.");
  }
  everything.note_missing_jobs(result.notes);
  if (weeks.empty()) {
    result.notes.emplace_back(
        "The same hours of earlier weeks were not read, so what is usual cannot be told.");
  }
  if (covered < selection.window.seconds()) {
    result.notes.push_back(fmt::format(
        "Only {} of the period was read, so its figures are too low.", readable_duration(covered)));
  }
  return result;
}

}  // namespace slotwise::diagnose
