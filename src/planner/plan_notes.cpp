#include "planner/plan_notes.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"

namespace slotwise::planner {
namespace {

using Notes = std::vector<std::string>;

constexpr Second kLongSilence = 7 * kDay;

void note_names(Notes& notes, const std::vector<std::string>& names,
                fmt::format_string<std::string> sentence) {
  if (!names.empty()) notes.push_back(fmt::format(sentence, name_some(names)));
}

void add_commitment_notes(const PoolPlan& plan, Notes& notes) {
  const Second history = plan.trials->covered().seconds();
  for (size_t i = 0; i < plan.tariff.offers.size(); ++i) {
    const CommitmentTerm& term = *term_of_plan(plan.tariff.offers[i].plan);
    if (plan.planned.accepted[i] == 0 || history >= term.least_history) continue;
    notes.push_back(fmt::format(
        "The history is too short for this commitment: {} of it in {}, against {} that cannot be "
        "cancelled. Have at least {}, so that month ends and quiet seasons show.",
        readable_duration(static_cast<double>(history)), plan.pool.location,
        readable_duration(static_cast<double>(term.seconds)),
        readable_duration(static_cast<double>(term.least_history))));
  }
  for (const HeldCommitment& commitment : plan.commitments) {
    if (commitment.span.plan.starts_with("FLEX") || commitment.span.plan.starts_with("MONTHLY")) {
      notes.push_back(fmt::format(
          "Commitment {} of {} is {}, so it can be cancelled once it is {} old. Both costs assume "
          "that it is kept; monthly_cost_none in renewals is its pool's cost without it.",
          commitment.span.id, counted(commitment.span.slot_count, "slot"), commitment.span.plan,
          commitment.span.plan.starts_with("FLEX") ? "a minute" : "30 days"));
    }
    if (!commitment.deadline || commitment.renews_as == nullptr) continue;
    notes.push_back(fmt::format(
        "Commitment {} of {} renews as {} on {}{} unless its renewal plan is changed before then.",
        commitment.span.id, counted(commitment.span.slot_count, "slot"), commitment.renews_as->plan,
        format_day(*commitment.deadline),
        commitment.deadline_is_derived ? " (worked out from its term; check it)" : ""));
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
          "{} is too new to plan, with {} of history. Its settings are left as they are, and its "
          "autoscaling is costed over that time alone.",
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
      "The plan for {} rests on the {} since {}, when a reservation was created, first recorded or "
      "deleted. The time before would understate the load.",
      name_some(ids), readable_duration(static_cast<double>(trials.covered().seconds())),
      format_time(to_micros(from))));
}

void add_history_notes(const analysis::Selection& selection, const PlanOptions& options,
                       const Workload& workload, Plans plans, Notes& notes) {
  std::set<std::string> planned;
  for (const PoolPlan& plan : plans) {
    for (const ReservationHistory* reservation : plan.reservations) planned.insert(reservation->id);
    add_planned_time_notes(selection, plan, notes);
  }
  std::vector<std::string> left_out;
  for (const auto& [id, load] : workload.reserved) {
    if (!planned.contains(id) && load.demand().total_ms() > 0) left_out.push_back(id);
  }
  std::vector<std::string> unread;
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (reservation.settings_at(options.today) != nullptr && !planned.contains(reservation.id)) {
      unread.push_back(reservation.id);
    }
  }
  note_names(notes, left_out,
             "The use of {} is left out: deleted since, or with no stored settings.");
  note_names(notes, unread, "No jobs were read in the location of {}, so it is not planned.");
}

}  // namespace

void add_plan_notes(const analysis::Selection& selection, const PlanOptions& options,
                    const Workload& workload, Plans plans, const output::Change& change,
                    Notes& notes) {
  add_limit_notes(plans, notes);
  for (const PoolPlan& plan : plans) add_commitment_notes(plan, notes);
  for (const output::Lapse& lapse : change.lapses) notes.push_back(lapse.advice());
  int64_t growth = 0;
  for (const PoolPlan& plan : plans) {
    for (const Size& size : plan.planned.sizes) growth += size.total();
    for (const Size& size : plan.now.sizes) growth -= size.total();
  }
  if (growth > 0) {
    notes.push_back(fmt::format(
        "The reservations' sizes grow by {} in all. Check that the regional quota allows it.",
        counted(growth, "slot")));
  }
  add_history_notes(selection, options, workload, plans, notes);
}

void add_renewal_notes(const Table& renewals, Notes& notes) {
  for (size_t row = 0; row < renewals.rows.size(); ++row) {
    const auto text = [&](std::string_view column) { return to_text(renewals.at(row, column)); };
    if (term_of_plan(text("renewal_plan")) == nullptr ||
        text("slots_to_keep") == text("slot_count"))
      continue;
    const std::string kept = text("slots_to_keep");
    notes.push_back(fmt::format(
        "{} of the {} slots of commitment {} are worth renewing, once the "
        "reservations are resized to match.",
        kept == "0" ? "None" : "Only " + kept, text("slot_count"), text("capacity_commitment_id")));
  }
}

}  // namespace slotwise::planner
