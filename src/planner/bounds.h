#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "planner/sizes.h"
#include "planner/trials.h"
#include "sim/validation.h"

namespace slotwise::planner {

// The sizes that BigQuery accepts for one reservation, and that can be of use to it.
class Bounds {
 public:
  Bounds(const sim::Reservation& today, const sim::Load& load, bool frozen)
      : today_(Size::of(today)),
        peak_slots_(sim::slots_to_serve(load.demand().peak_ms())),
        standard_(today.settings.edition == "STANDARD"),
        capped_(!today.settings.scaling_mode.empty()),
        autoscales_(today.settings.scaling_mode != "IDLE_SLOTS_ONLY"),
        frozen_(frozen) {}

  static std::vector<Bounds> of(const Trials& trials) {
    std::vector<Bounds> all;
    all.reserve(trials.loads().size());
    for (size_t place = 0; place < trials.loads().size(); ++place) {
      all.emplace_back(trials.today().reservations[place], *trials.loads()[place],
                       trials.is_frozen(place));
    }
    return all;
  }

  // The nearest acceptable size to this baseline and total.
  Size fit(int64_t baseline, int64_t total, bool fluid) const {
    if (frozen_) return today_;
    const int64_t most = standard_ ? sim::kLargestStandardReservation : sim::kMostSlots;
    const int64_t least_extra = capped_ ? sim::kSlotStep : 0;
    baseline = std::clamp<int64_t>(baseline, 0, standard_ ? 0 : most - least_extra);
    baseline = floor_to(baseline, sim::kSlotStep);
    // Assignments to a reservation with no slots of its own can fall back to on-demand.
    total = std::max(total, std::min(today_.total(), sim::kSlotStep));
    total = ceil_to(std::clamp(total, baseline + least_extra, most), sim::kSlotStep);
    return {baseline, total - baseline, fluid};
  }

  // With `slots` that it can count on. Only a baseline gives them where there is no autoscaling.
  Size assuring(const Size& size, int64_t slots) const {
    return autoscales_ ? fit(size.baseline, slots, size.fluid)
                       : fit(slots, today_.total(), size.fluid);
  }
  int64_t assured(const Size& size) const { return autoscales_ ? size.total() : size.baseline; }
  Size widest(const Size& size) const { return assuring(size, peak_slots_); }
  bool is_widest(const Size& size) const { return assured(size) >= assured(widest(size)); }

  // Whether its baseline can be chosen for cost alone, since autoscaling makes up the rest.
  bool has_free_baseline() const { return autoscales_ && !standard_ && !frozen_; }
  int64_t peak_slots() const { return peak_slots_; }

 private:
  Size today_;
  int64_t peak_slots_;
  bool standard_;
  bool capped_;
  bool autoscales_;
  bool frozen_;
};

}  // namespace slotwise::planner
