#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diagnose/explanation.h"

namespace slotwise::diagnose {

// A reservation's mean state over some seconds, in slots.
struct Pressure {
  std::optional<double> limit;  // what it can have without borrowing
  double use = 0;
  double others = 0;    // of the use, what is not the job's in question
  double borrowed = 0;  // of the use, what is above the limit
};

class PressureMeter {
 public:
  explicit PressureMeter(const ReservationHistory* reservation) : reservation_(reservation) {}

  void add(const store::DemandSecond& demand, int64_t own_slot_ms, double weight);
  Pressure mean() const;

 private:
  const ReservationHistory* reservation_;
  Pressure sums_;
  double weight_ = 0;
};

Pressure median_pressure(const std::vector<Pressure>& pressures);

// The baseline and the most that may be autoscaled; nothing if the settings are not known.
std::optional<double> own_limit(const ReservationHistory* reservation, Second time);

// The seconds of the window in which the reservation was at its ceiling.
WindowSet time_full(const analysis::Selection& selection, std::string_view reservation_id,
                    Window window);

// Google's soft limit on the on-demand jobs of one project.
constexpr double kOnDemandSlots = 2000;
// The part of an on-demand job's run for which its project was at that limit.
double share_at_on_demand_limit(store::Reader& reader, const JobRecord& job);

// Seconds in which a reservation had no slots to spare, beside how things usually are.
struct Shortage {
  std::string reservation_id;
  WindowSet seconds;
  std::optional<int64_t> job_key;  // of the job that suffered, which is not its own competitor
  Pressure now;
  Pressure usual;
  Window usual_window;                    // a typical stretch; empty if there is none
  std::optional<std::string> moved_from;  // where the job usually runs, if elsewhere
  double crowding = 0;                    // slots that competitors held beyond their usual
  double missing = 0;                     // slots that were wanted and not got
  std::string effect;                     // "It got 10 slots instead of 100"
  std::string was_full;                   // "etl was full"
};

// Shares `delay_seconds` among contention, capacity_lowered and lost_idle_slots by the slots that
// each took away, and names the competitors. Returns the seconds that it accounted for.
double blame_shortage(const analysis::Selection& selection, const Shortage& shortage,
                      double delay_seconds, Explanation& explanation);

// Lists those who held the slots, and returns "job X held 85% of it", or nothing.
std::string name_competitors(const analysis::Selection& selection, const Shortage& shortage,
                             const std::vector<std::string>& lenders, Explanation& explanation);

}  // namespace slotwise::diagnose
