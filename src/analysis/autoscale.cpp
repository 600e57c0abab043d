#include "analysis/autoscale.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/autoscale_estimate.h"
#include "base/text.h"
#include "store/reservation_id.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

std::vector<std::string> sampled_reservations(const Selection& selection) {
  std::vector<std::string> ids;
  const auto has_timeline = [](const ReservationHistory& one) { return !one.in_timeline.empty(); };
  if (std::ranges::none_of(selection.capacity().reservations, has_timeline)) return ids;
  store::Result rows = selection.reader().query(store::sql_file(
      "analysis/sampled_autoscale",
      {{"id", store::kReservationIdSql},
       {"window", store::times_in("period_start", selection.window.outer(kMinute))}}));
  while (rows.next()) ids.emplace_back(rows.text(0));
  return ids;
}

}  // namespace

std::span<const AutoscaleSpan> Autoscale::from(std::string_view reservation_id, Second time) const {
  const auto found = spans.find(reservation_id);
  if (found == spans.end()) return {};
  const std::vector<AutoscaleSpan>& levels = found->second;
  return {std::ranges::partition_point(
              levels, [&](const AutoscaleSpan& level) { return level.window.to <= time; }),
          levels.end()};
}

double Autoscale::slot_seconds(std::string_view reservation_id, Window window) const {
  double total = 0;
  for (const AutoscaleSpan& span : from(reservation_id, window.from)) {
    if (span.window.from >= window.to) break;
    total += span.slots * static_cast<double>(span.window.clip(window).seconds());
  }
  return total;
}

void Autoscale::add_note(std::vector<std::string>& notes) const {
  if (!sampled.empty()) {
    notes.push_back(fmt::format(
        "Autoscaled slots of {} are estimated from one reading a minute. Export "
        "period_autoscale_slot_seconds from RESERVATIONS_TIMELINE for what was charged.",
        name_some(sampled)));
  }
  if (estimated.empty()) return;
  notes.push_back(fmt::format(
      "Autoscaled slots of {} are estimated by replaying use, because no stored view records them. "
      "RESERVATIONS_TIMELINE has what was charged.",
      name_some(estimated)));
}

Autoscale read_autoscale(const Selection& selection, store::Resolution resolution) {
  Autoscale autoscale{store::recorded_autoscale(selection.reader(), selection.window, resolution)};
  autoscale.sampled = sampled_reservations(selection);
  for (auto& [id, estimates] : estimate_autoscale(selection)) {
    autoscale.estimated.push_back(id);
    std::vector<AutoscaleSpan>& levels = autoscale.spans[id];
    if (levels.empty()) {
      levels = std::move(estimates);
      continue;
    }
    levels.insert(levels.end(), estimates.begin(), estimates.end());
    std::ranges::sort(levels, {}, &AutoscaleSpan::window);
  }
  return autoscale;
}

}  // namespace slotwise::analysis
