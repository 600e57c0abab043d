#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/autoscale.h"
#include "analysis/selection.h"

namespace slotwise::analysis {

// How one reservation's use compares with its capacity, over covered time. Unknown is absent.
struct Utilization {
  std::string reservation_id;
  std::string edition;
  std::optional<double> avg_slots;
  std::optional<double> p50_slots;
  std::optional<double> p95_slots;
  std::optional<double> p99_slots;
  std::optional<double> peak_slots;
  std::optional<double> avg_capacity;
  std::optional<double> current_capacity;
  std::optional<double> utilization;
  std::optional<double> ceiling_share;
  std::string verdict;  // under, ok, borrowing or over; empty if unknown
};

// Its baseline and autoscaled slots over this time, while the selection includes it.
double capacity_slot_seconds(const Selection& selection, const ReservationHistory& reservation,
                             const Autoscale& autoscale, const WindowSet& time);

std::vector<Utilization> read_utilization(const Selection& selection,
                                          std::vector<std::string>& notes);

// For an answer that shows past capacity: says where a later snapshot stands in for it, and which
// baselines are only failover copies.
void note_assumed_settings(const Selection& selection, std::vector<std::string>& notes);

}  // namespace slotwise::analysis
