#include "planner/plan_options.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/text.h"

namespace slotwise::planner {
namespace {

const CommitmentTerm* parse_commit(std::string_view text) {
  for (const CommitmentTerm* term : {&kOneYear, &kThreeYears}) {
    if (text == term->option) return term;
  }
  if (text != "none") throw UsageError("--commit: '{}' is not none, 1y or 3y", text);
  return nullptr;
}

// A bare 10 could mean 10% or ten seconds, so only a fraction may go without its sign.
double parse_delay_limit(std::string_view text) {
  const bool is_percent = text.ends_with('%');
  const auto number = parse_number<double>(text.substr(0, text.size() - (is_percent ? 1 : 0)));
  if (!number || !std::isfinite(*number) || *number < 0 || (!is_percent && *number >= 1)) {
    throw UsageError("--max-delay: '{}' is not 0 or a percentage such as 10%", text);
  }
  return is_percent ? *number / 100 : *number;
}

Overrides read_adjustments(store::Reader& reader, const Options& options) {
  constexpr std::array<std::string_view, 4> kPlanned{"slot_capacity", "autoscale_max_slots",
                                                     "max_slots", "fluid"};
  const Scenario scenario = Scenario::of(options);
  bool is_planned = !scenario.changes_more_than_reservations();
  Overrides adjustments;
  for (const auto& [name, values] : scenario.reservations) {
    for (const auto& [option, value] : values) {
      is_planned &= std::ranges::contains(kPlanned, option);
      adjustments[known_reservation(reader, name)][option] = value;
    }
  }
  if (!is_planned) {
    throw UsageError("--set: a plan changes only a reservation's {}; simulate takes the rest",
                     join(kPlanned, ", "));
  }
  return adjustments;
}

}  // namespace

PlanOptions PlanOptions::of(store::Reader& reader, const Request& request, const Zone& zone) {
  const Options& given = request.options;
  PlanOptions options{.commit = parse_commit(given.text("commit").value_or("none"))};
  for (const std::string& limit : given.all("max-delay")) {
    const size_t equals = limit.find('=');
    double& target =
        equals == std::string::npos
            ? options.max_delay
            : options.max_delay_by_reservation[known_reservation(reader, limit.substr(0, equals))];
    target = parse_delay_limit(equals == std::string::npos ? limit : limit.substr(equals + 1));
  }
  const std::optional<std::string> at = given.text("at");
  options.at = to_second(at ? zone.parse_option("at", *at) : request.now);
  options.today = std::min(options.at, to_second(request.now));
  options.may_turn_on_fluid = !given.flag("no-fluid");
  options.adjustments = read_adjustments(reader, given);
  return options;
}

std::vector<double> PlanOptions::frontier_limits() const {
  const std::set<double> limits{0, 0.05, 0.1, 0.25, 0.5, 1, max_delay};
  return {limits.begin(), limits.end()};
}

}  // namespace slotwise::planner
