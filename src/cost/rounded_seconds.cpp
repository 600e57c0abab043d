#include "cost/rounded_seconds.h"

#include <algorithm>

#include "store/sql.h"

namespace slotwise::cost {
namespace {

double logged_level(const ReservationHistory& reservation, Second time) {
  const auto& spans = reservation.logged_autoscale;
  const size_t span = first_span_after(spans, time);
  return span < spans.size() && spans[span].window.contains(time) ? spans[span].slots : 0;
}

}  // namespace

RoundedSeconds::RoundedSeconds(store::Reader& reader, Window window) {
  store::Result rows = reader.query(
      store::sql_file("cost/rounded_seconds", {{"window", store::seconds_in("period", window)}}));
  while (rows.next()) {
    const auto text = [&](size_t column) { return std::string(rows.text(column)); };
    seconds_[{{text(0), text(1), text(2)}, text(3)}].push_back(rows.integer(4));
  }
}

std::span<const Second> RoundedSeconds::within(const Stretch& stretch,
                                               const std::string& plan) const {
  const auto found = seconds_.find({stretch.pool, plan});
  if (found == seconds_.end()) return {};
  return {std::ranges::lower_bound(found->second, stretch.window.from),
          std::ranges::lower_bound(found->second, stretch.window.to)};
}

void RoundedSeconds::add_to(Stretch& stretch) const {
  for (CommittedPlan& plan : stretch.plans) {
    plan.slot_seconds += plan.slots * within(stretch, plan.plan).size();
  }
  for (const Second second : within(stretch, "")) {
    for (Holding& holding : stretch.holdings) {
      // The timeline states what was charged, so nothing is added to it.
      if (!holding.reservation || holding.reservation->in_timeline.contains(second)) continue;
      holding.baseline_slot_seconds += holding.slots - holding.committed_slots;
      holding.autoscale_slot_seconds += logged_level(*holding.reservation, second);
    }
  }
}

}  // namespace slotwise::cost
