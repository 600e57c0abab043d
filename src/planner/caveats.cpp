#include "planner/caveats.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "analysis/ceiling.h"
#include "analysis/pool_history.h"
#include "base/text.h"

namespace slotwise::planner {
namespace {

constexpr double kNotableCeilingShare = 0.001;

void add_ceiling_note(const analysis::Selection& selection, std::vector<std::string>& notes) {
  std::vector<std::string> capped;
  for (const auto& [id, share] : ceiling_shares(selection)) {
    if (share < kNotableCeilingShare) continue;
    capped.push_back(fmt::format("{} for {}%", id, readable_number(std::round(share * 1000) / 10)));
  }
  if (capped.empty()) return;
  notes.push_back(fmt::format(
      "Recorded use sat at its ceiling part of the time ({}). True demand then is unknown, so the "
      "replay cannot tell what more slots would speed up, and counts delay from the recorded runs.",
      name_some(capped)));
}

}  // namespace

const std::map<std::string, double>& ceiling_shares(const analysis::Selection& selection) {
  const std::string key =
      fmt::format("ceiling shares {} {}", selection.window.from, selection.window.to);
  return selection.reader().cached<std::map<std::string, double>>(key, [&] {
    auto at_ceiling = analysis::time_at_ceiling(selection);
    std::map<std::string, double> shares;
    for (const ReservationHistory& reservation : selection.capacity().reservations) {
      const WindowSet covered = selection.covered(reservation.location);
      if (covered.empty()) continue;
      shares[reservation.id] =
          static_cast<double>(at_ceiling[reservation.id].intersect(covered).seconds()) /
          static_cast<double>(covered.seconds());
    }
    return shares;
  });
}

void add_replay_caveats(const analysis::Selection& selection, const cost::Prices& prices,
                        std::vector<std::string>& warnings, std::vector<std::string>& notes) {
  add_ceiling_note(selection, notes);
  const analysis::ProjectOptions options(selection.capacity(), selection.request().config);
  std::set<std::string> unpriced;
  bool fluid_unknown = false;
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    for (const SettingSpan& span : reservation.spans) {
      if (span.window.clip(selection.window).empty()) continue;
      const Pool pool = reservation.pool(span.settings);
      fluid_unknown |= !options.fluid_list(pool);
      if (!prices.slot_hour(pool.location, pool.edition)) {
        unpriced.insert(fmt::format("{} in {}", pool.edition, pool.location));
      }
    }
  }
  if (fluid_unknown) {
    warnings.emplace_back(
        "Which reservations use fluid scaling is unknown, so none is taken to. If some do, list "
        "them as fluid_reservations under [replay] in the configuration.");
  }
  if (!unpriced.empty()) {
    warnings.push_back(fmt::format(
        "No price is known for {}, so its cost is unknown. Set it under [prices.regions] in the "
        "configuration.",
        name_some({unpriced.begin(), unpriced.end()})));
  }
  notes.push_back(prices.basis());
}

}  // namespace slotwise::planner
