#include "planner/plan_notes.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/text.h"
#include "planner/planned_time.h"

namespace slotwise::planner {
namespace {

using Notes = std::vector<std::string>;

constexpr Second kNearDeadline = 90 * kDay;
constexpr Second kWeek = 7 * kDay;
constexpr double kNotableTrend = 0.3;  // more than the growth table tries

void note_names(Notes& notes, const std::vector<std::string>& names,
                fmt::format_string<std::string> sentence) {
  if (!names.empty()) notes.push_back(fmt::format(sentence, name_some(names)));
}

// One note tells of the pool whose history falls shortest.
void add_short_history_note(Plans plans, Notes& notes) {
  std::string note;
  Second most_missing = 0;
  for (const PoolPlan& plan : plans) {
    const Second history = plan.trials->covered().seconds();
    for (size_t i = 0; i < plan.tariff.offers.size(); ++i) {
      const CommitmentTerm* term = term_of_plan(plan.tariff.offers[i].plan);
      if (plan.planned.accepted[i] == 0 || term == nullptr ||
          term->least_history - history <= most_missing)
        continue;
      most_missing = term->least_history - history;
      note = fmt::format(
          "The history is too short for this commitment: {} of it in {}, against {} that cannot be "
          "cancelled. Have at least {}, so that month ends and quiet seasons show.",
          readable_duration(static_cast<double>(history)), plan.pool.location, term->words,
          readable_duration(static_cast<double>(term->least_history)));
    }
  }
  if (!note.empty()) notes.push_back(note);
}

// Empty unless fewer than all its slots are worth renewing.
std::string renewal_advice(const Table& renewals, const std::string& commitment_id,
                           const cost::Prices& prices) {
  for (size_t row = 0; row < renewals.rows.size(); ++row) {
    const auto text = [&](std::string_view column) { return to_text(renewals.at(row, column)); };
    if (text("capacity_commitment_id") != commitment_id ||
        text("slots_to_keep") == text("slot_count"))
      continue;
    const std::optional<double> saved = to_number(renewals.at(row, "monthly_cost_saved"));
    return fmt::format(
        " {} worth renewing{}.",
        text("slots_to_keep") == "0" ? "None of them are"
                                     : fmt::format("Only {} of them are", text("slots_to_keep")),
        saved ? fmt::format(", which would save a further {} a month", prices.readable(*saved))
              : "");
  }
  return "";
}

void add_renewal_notes(const PoolPlan& plan, const Table& renewals, const cost::Prices& prices,
                       PlanNotes& notes) {
  for (const HeldCommitment& commitment : plan.commitments) {
    const CommitmentSpan& span = commitment.span;
    if (!commitment.deadline || term_of_plan(span.plan) == nullptr) continue;
    const bool is_near = *commitment.deadline < plan.options.today + kNearDeadline;
    Notes& kind = is_near ? notes.warnings : notes.details;
    if (commitment.renews_as == nullptr) {
      if (commitment.ends_by(plan.options.at)) continue;
      kind.push_back(
          fmt::format("Commitment {} of {} ends on {} and does not renew. `slotwise plan --at {}` "
                      "plans for the time after.",
                      span.id, counted(span.slot_count, "slot"), format_day(*commitment.deadline),
                      format_day(*commitment.deadline + kDay)));
      continue;
    }
    std::string note = fmt::format(
        "Commitment {} of {} renews for {} on {}{} unless its renewal plan is changed before then.",
        span.id, counted(span.slot_count, "slot"), commitment.renews_as->words,
        format_day(*commitment.deadline),
        commitment.deadline_is_derived ? " (worked out from its term; check it)" : "");
    const std::string advice = renewal_advice(renewals, span.id, prices);
    if (!advice.empty() && !commitment.ends_by(plan.options.at)) {
      note += fmt::format("{} `slotwise plan --at {}` gives the change.", advice,
                          format_day(*commitment.deadline + kDay));
    }
    kind.push_back(note);
  }
}

void add_spend_notes(const cost::Prices& prices, Plans plans, Notes& notes) {
  std::set<std::string> locations;
  for (const PoolPlan& plan : plans) {
    if (plan.cover.empty() || !locations.insert(plan.pool.location).second) continue;
    const cost::SpendCommitment held = held_spend(prices, plan.pool.location, plan.options.at);
    notes.push_back(fmt::format(
        "Both costs include the spend-based commitment of {} an hour in {}, which is due until {}. "
        "What it pays for cannot be saved before then; the comparison of projects leaves it out.",
        prices.readable(held.hourly_fee), held.location, format_day(held.window.to)));
  }
}

void add_limit_notes(Plans plans, Notes& notes) {
  std::vector<std::string> missed_now;
  std::vector<std::string> missed;
  for (const PoolPlan& plan : plans) {
    for (size_t place = 0; place < plan.reservations.size(); ++place) {
      const double limit = plan.goal.delay_limits[place];
      const std::string& id = plan.reservations[place]->id;
      if (!plan.now.outcomes[place].delays.within(limit)) missed_now.push_back(id);
      if (!plan.planned.outcomes[place].delays.within(limit)) missed.push_back(id);
    }
  }
  note_names(notes, missed_now,
             "Today's settings of {} would not keep this history within the delay limit, so the "
             "plan may cost more than they do.");
  note_names(notes, missed,
             "The delay limit is not met in {}. Unless --set chose its size or it is too new to "
             "plan, it is as large as BigQuery lets it be.");
}

void add_planned_time_notes(const analysis::Selection& selection, const PoolPlan& plan,
                            Notes& notes) {
  const Trials& trials = *plan.trials;
  const Second from = trials.covered().hull().from;
  std::vector<std::string> ids;
  std::vector<std::string> silent;
  for (size_t place = 0; place < plan.reservations.size(); ++place) {
    const std::string& id = ids.emplace_back(plan.reservations[place]->id);
    const std::vector<sim::Job>& jobs = trials.loads()[place]->jobs();
    if (trials.is_young(place)) {
      notes.push_back(fmt::format(
          "{} is too new to plan, with {} of history. Its settings are left as they are, nothing "
          "is bought for it, and its autoscaling is costed over that time alone.",
          id, readable_duration(static_cast<double>(trials.lived_seconds(place)))));
    } else if (trials.starts()[place] == 0 && !jobs.empty() &&
               trials.covered().seconds_in({from, jobs.front().start}) > kLongSilence) {
      silent.push_back(id);
    }
  }
  note_names(
      notes, silent,
      "The creation of {} is not on record, and its first job comes over a week into the "
      "history. If it did not exist before, its load is understated: start later with --from.");
  if (from == selection.covered(plan.pool.location).hull().from) return;
  notes.push_back(fmt::format(
      "The plan for {} rests on the {} since {}, when a reservation began new work. The time "
      "before would understate the load.",
      name_some(ids), readable_duration(static_cast<double>(trials.covered().seconds())),
      format_time(to_micros(from))));
}

// A plan takes the load to repeat, which is least true where it has a trend.
void add_trend_note(const PoolPlan& plan, Notes& notes) {
  const Trials& trials = *plan.trials;
  const Window hull = trials.covered().hull();
  const Second weeks = std::min<Second>(4, hull.seconds() / (4 * kWeek));
  const Window recent{hull.to - weeks * kWeek, hull.to};
  double all_ms = 0;
  double recent_ms = 0;
  for (size_t place = 0; place < plan.now.outcomes.size(); ++place) {
    for (size_t i = 0; i < trials.periods().size() && !trials.is_young(place); ++i) {
      const auto used_ms = static_cast<double>(plan.now.outcomes[place].by_stretch[i].used_ms);
      all_ms += used_ms;
      if (recent.contains(trials.periods()[i].from)) recent_ms += used_ms;
    }
  }
  const auto recent_seconds = static_cast<double>(trials.covered().seconds_in(recent));
  if (all_ms == 0 || recent_seconds == 0) return;
  const double rise = recent_ms / recent_seconds / trials.mean_slots(all_ms) - 1;
  if (std::abs(rise) <= kNotableTrend) return;
  notes.push_back(
      fmt::format("In the last {} days, the {} load of {} in {} was {:.0f}% {} the mean that the "
                  "plan rests on. If "
                  "that lasts, start later with --from.",
                  recent.seconds() / kDay, plan.pool.edition, plan.pool.admin_project,
                  plan.pool.location, 100 * std::abs(rise), rise > 0 ? "above" : "below"));
}

void add_history_notes(const analysis::Selection& selection, const RoutedLoads& loads, Plans plans,
                       Notes& notes) {
  std::set<std::string> planned;
  for (const PoolPlan& plan : plans) {
    for (const ReservationHistory* reservation : plan.reservations) planned.insert(reservation->id);
    add_planned_time_notes(selection, plan, notes);
    add_trend_note(plan, notes);
  }
  std::vector<std::string> left_out;
  for (const std::string& id : loads.busy_reservations()) {
    if (!planned.contains(id)) left_out.push_back(id);
  }
  std::vector<std::string> unread;
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (reservation.settings_at(to_second(selection.request().now)) != nullptr &&
        !planned.contains(reservation.id)) {
      unread.push_back(reservation.id);
    }
  }
  loads.add_note(notes);
  note_names(notes, left_out,
             "The use of {} is left out: it has no stored settings, or was deleted and nothing "
             "shows that its work went on.");
  note_names(notes, unread, "No jobs were read in the location of {}, so it is not planned.");
}

}  // namespace

void add_plan_notes(const analysis::Selection& selection, const cost::Prices& prices,
                    const RoutedLoads& loads, Plans plans, const output::Change& change,
                    const Table& renewals, PlanNotes& notes) {
  for (const PoolPlan& plan : plans) add_renewal_notes(plan, renewals, prices, notes);
  add_short_history_note(plans, notes.warnings);
  for (const output::Lapse& lapse : change.lapses) notes.warnings.push_back(lapse.advice());
  for (const output::Cancellation& one : change.cancellations)
    notes.warnings.push_back(one.advice());
  add_limit_notes(plans, notes.warnings);
  add_spend_notes(prices, plans, notes.details);
  int64_t growth = 0;
  for (const PoolPlan& plan : plans) {
    for (const Size& size : plan.planned.sizes) growth += size.total();
    for (const Size& size : plan.now.sizes) growth -= size.total();
  }
  if (growth > 0) {
    notes.details.push_back(fmt::format(
        "The reservations' sizes grow by {} in all. Check that the regional quota allows it.",
        counted(growth, "slot")));
  }
  add_history_notes(selection, loads, plans, notes.warnings);
}

}  // namespace slotwise::planner
