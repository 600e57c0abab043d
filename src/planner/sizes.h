#pragma once

#include <cstdint>
#include <vector>

#include "sim/slot_pool.h"

namespace slotwise::planner {

constexpr double kSameCost = 1e-9;  // costs within this share of each other

// What a plan may change about a reservation.
struct Size {
  int64_t baseline = 0;
  int64_t extra = 0;  // autoscale_max_slots, or what max_slots allows above the baseline
  bool fluid = false;

  static Size of(const sim::Reservation& reservation) {
    const ReservationSettings& settings = reservation.settings;
    return {settings.slot_capacity,
            settings.scaling_mode.empty() ? settings.autoscale_max_slots
                                          : settings.max_slots - settings.slot_capacity,
            reservation.fluid};
  }

  sim::Reservation applied_to(sim::Reservation reservation) const {
    ReservationSettings& settings = reservation.settings;
    settings.slot_capacity = baseline;
    if (settings.scaling_mode.empty()) {
      settings.autoscale_max_slots = extra;
    } else {
      settings.max_slots = total();
    }
    reservation.fluid = fluid;
    return reservation;
  }

  int64_t total() const { return baseline + extra; }
  auto operator<=>(const Size&) const = default;
};

using Sizes = std::vector<Size>;  // one for each place of a pool

struct Choice {
  Sizes sizes;
  double hourly_cost = 0;
  // A reservation that is as large as BigQuery allows is not held to its limit.
  bool meets_limits = false;

  bool beats(const Choice& other) const {
    if (meets_limits != other.meets_limits) return meets_limits;
    return hourly_cost < other.hourly_cost * (1 - kSameCost);
  }
};

}  // namespace slotwise::planner
