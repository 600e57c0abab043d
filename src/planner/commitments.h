#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cost/prices.h"
#include "model/capacity.h"

namespace slotwise::planner {

struct CommitmentTerm {
  std::string_view option;  // as --commit spells it
  std::string_view plan;    // as BigQuery does
  std::string_view words;
  cost::Term price;
  Second seconds;
  Second least_history;  // below this, advice to commit comes with a warning
};

inline constexpr CommitmentTerm kOneYear{"1y",       "ANNUAL", "one year", cost::Term::one_year,
                                         365 * kDay, 90 * kDay};
inline constexpr CommitmentTerm kThreeYears{
    "3y", "THREE_YEAR", "three years", cost::Term::three_year, 1095 * kDay, 180 * kDay};

const CommitmentTerm* term_of_plan(std::string_view plan);  // null for any other plan

// A commitment that is in force today.
struct HeldCommitment {
  CommitmentSpan span;
  std::optional<Second> deadline;  // the end of its present term, when it renews or lapses
  bool deadline_is_derived = false;
  const CommitmentTerm* renews_as = nullptr;  // null if it lapses, or has no term

  bool ends_by(Second time) const;
  bool may_be_cancelled(Second time) const;  // a FLEX or MONTHLY one, after its least time
};

std::vector<HeldCommitment> held_commitments(const CapacityHistory& capacity, Second now);

// The spend-based commitments of a location that are in force, as one that lasts until the first
// ends.
cost::SpendCommitment held_spend(const cost::Prices& prices, const std::string& location,
                                 Second time);

}  // namespace slotwise::planner
