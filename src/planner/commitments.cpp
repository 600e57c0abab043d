#include "planner/commitments.h"

#include <algorithm>

namespace slotwise::planner {
namespace {

// A move to a longer plan starts a new term.
std::optional<Second> term_start(const CapacityHistory& capacity, const CommitmentSpan& span) {
  Second start = span.window.from;
  bool changed_plan = false;
  for (const CommitmentSpan& other : capacity.commitments) {
    if (other.id != span.id || other.pool != span.pool || other.window.from > span.window.from)
      continue;
    changed_plan |= other.plan != span.plan;
    if (other.plan == span.plan) start = std::min(start, other.window.from);
  }
  if (span.start_time && !changed_plan) return to_second(*span.start_time);
  return start > 0 ? std::optional(start) : std::nullopt;  // a snapshot does not tell
}

}  // namespace

const CommitmentTerm* term_of_plan(std::string_view plan) {
  if (plan.starts_with(kOneYear.plan)) return &kOneYear;  // ANNUAL_FLAT_RATE too
  return plan == kThreeYears.plan ? &kThreeYears : nullptr;
}

bool HeldCommitment::ends_by(Second time) const {
  return term_of_plan(span.plan) != nullptr && deadline && *deadline <= time;
}

bool HeldCommitment::may_be_cancelled(Second time) const {
  const bool is_flex = span.plan.starts_with("FLEX");
  if (!is_flex && !span.plan.starts_with("MONTHLY")) return false;
  const Second start = span.start_time ? to_second(*span.start_time) : span.window.from;
  return deadline.value_or(start + (is_flex ? kMinute : 30 * kDay)) <= time;
}

cost::SpendCommitment held_spend(const cost::Prices& prices, const std::string& location,
                                 Second time) {
  cost::SpendCommitment all{location, kAllTime};
  for (const cost::SpendCommitment& one : prices.spend_commitments()) {
    if (one.location != location || !one.window.contains(time)) continue;
    all.window = all.window.clip(one.window);
    all.hourly_fee += one.hourly_fee;
    all.hourly_cover += one.hourly_cover;
  }
  return all;
}

std::vector<HeldCommitment> held_commitments(const CapacityHistory& capacity, Second now) {
  std::vector<HeldCommitment> held;
  for (const CommitmentSpan& span : capacity.commitments) {
    if (!span.window.contains(now) || span.slot_count == 0) continue;
    HeldCommitment commitment{span, span.end_time.transform(to_second)};
    if (const CommitmentTerm* term = term_of_plan(span.plan)) {
      const bool states_renewal =
          !span.renewal_plan.empty() && !span.renewal_plan.ends_with("UNSPECIFIED");
      commitment.renews_as = states_renewal ? term_of_plan(span.renewal_plan) : term;
      if (!commitment.deadline) {
        commitment.deadline = term_start(capacity, span).transform([&](Second start) {
          return start + term->seconds;
        });
        commitment.deadline_is_derived = true;
      }
      // It may have renewed or lapsed since it was last read.
      if (commitment.ends_by(now) && commitment.renews_as == nullptr) continue;
      while (commitment.ends_by(now)) {
        *commitment.deadline += commitment.renews_as->seconds;
        commitment.deadline_is_derived = true;
        commitment.span.plan = commitment.renews_as->plan;
        commitment.span.is_flat_rate = false;
      }
    }
    held.push_back(std::move(commitment));
  }
  return held;
}

}  // namespace slotwise::planner
