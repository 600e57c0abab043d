#include "store/demand_summaries.h"

#include <algorithm>

#include "store/demand_packing.h"

namespace slotwise::store {

void append_demand(Appender& hours, const DemandHour& demand) {
  int64_t slot_ms = 0;
  DemandSecond peak;
  for (const DemandSecond& second : demand.seconds) {
    slot_ms += second.slot_ms;
    peak.slot_ms = std::max(peak.slot_ms, second.slot_ms);
    peak.running_jobs = std::max(peak.running_jobs, second.running_jobs);
    peak.pending_jobs = std::max(peak.pending_jobs, second.pending_jobs);
  }
  hours.add(demand.hour).add(demand.location).add(demand.reservation_id).add(demand.edition);
  hours.add(slot_ms).add(peak.slot_ms);
  hours.add(int64_t{peak.running_jobs}).add(int64_t{peak.pending_jobs});
  thread_local VarintWriter packed;
  packed.clear();
  pack_demand(demand.hour, demand.seconds, packed);
  const bool is_short = packed.bytes().size() <= kLongestInlineCell;
  hours.add(is_short ? packed.bytes() : "").add(is_short ? "" : packed.bytes()).end_row();
}

void DemandSummaries::HourPeak::add(const DemandHour& demand) {
  int64_t peak = peak_slot_ms;
  for (const DemandSecond& second : demand.seconds) {
    peak = std::max(peak, slot_ms.at(second.second - demand.hour) += second.slot_ms);
  }
  peak_slot_ms = peak;
}

void DemandSummaries::add(const DemandHour& demand) {
  if (demand.hour != hour_) end_hour();
  if (demand.hour / kDay != hour_ / kDay) end_day();
  hour_ = demand.hour;
  if (in_locations_.empty() || in_locations_.back().location != demand.location) {
    in_locations_.emplace_back(std::string(demand.location));
  }
  in_locations_.back().add(demand);
  if (demand.reservation_id.empty()) return;
  levels_[{std::string(demand.location), std::string(demand.reservation_id)}].add(demand.seconds);
}

void DemandSummaries::finish() {
  end_hour();
  end_day();
  peaks_.finish();
  days_.finish();
}

void DemandSummaries::end_hour() {
  if (in_locations_.empty()) return;
  for (const HourPeak& here : in_locations_) {
    peaks_.add(hour_).add(here.location).add(here.peak_slot_ms).end_row();
  }
  HourPeak& everywhere = in_locations_.front();
  for (const HourPeak& other : std::span(in_locations_).subspan(1)) {
    std::ranges::transform(everywhere.slot_ms, other.slot_ms, everywhere.slot_ms.begin(),
                           std::plus());
    everywhere.peak_slot_ms = std::ranges::max(everywhere.slot_ms);
  }
  peaks_.add(hour_).add(std::string_view()).add(everywhere.peak_slot_ms).end_row();
  in_locations_.clear();
}

void DemandSummaries::end_day() {
  for (const auto& [key, levels] : levels_) {
    days_.add(floor_to(hour_, kDay)).add(key.first).add(key.second).add(levels.pack()).end_row();
  }
  levels_.clear();
}

}  // namespace slotwise::store
