#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "base/window_set.h"

namespace slotwise {

// Slots and commitments are shared within a pool and never leave it.
struct Pool {
  std::string admin_project;
  std::string location;
  std::string edition;  // legacy flat-rate capacity counts as ENTERPRISE

  auto operator<=>(const Pool&) const = default;
};

struct ReservationSettings {
  std::string edition = "ENTERPRISE";
  int64_t slot_capacity = 0;        // the baseline
  int64_t autoscale_max_slots = 0;  // on top of the baseline
  bool ignore_idle_slots = false;
  int64_t max_slots = 0;     // with a scaling mode: the cap on baseline, idle and autoscaled slots
  std::string scaling_mode;  // empty when unspecified
  std::string group;         // reservation_group_path, joined by commas
  bool baseline_billed = true;  // false on the original secondary of a failover

  int64_t most_autoscaled_slots() const;  // under either way of setting it
  int64_t own_ceiling() const { return slot_capacity + most_autoscaled_slots(); }
  bool borrows() const { return !ignore_idle_slots && edition != "STANDARD"; }
  bool operator==(const ReservationSettings&) const = default;
};

struct SettingSpan {
  Window window;
  ReservationSettings settings;
};

// A level of autoscaled slots, or the mean level over the window.
struct AutoscaleSpan {
  Window window;
  double slots = 0;
};

struct ReservationHistory {
  std::string id;
  std::string admin_project;
  std::string location;
  std::string name;
  // In time order. The last ends at kForever while the reservation lives.
  std::vector<SettingSpan> spans;
  Second known_from = 0;     // earlier settings are unknown, not zero; 0 if its creation is known
  Second assumed_until = 0;  // before this, a later snapshot stands in for the settings
  WindowSet autoscale_recorded;  // where the timeline or the changes tell the autoscaled slots
  WindowSet in_timeline;         // where RESERVATIONS_TIMELINE is stored
  std::vector<AutoscaleSpan> logged_autoscale;  // the non-zero levels in RESERVATION_CHANGES
  int64_t latest_autoscale_slots = 0;           // in the newest record of any view

  const ReservationSettings* settings_at(Second time) const;
  const ReservationSettings* current() const { return settings_at(kForever - 1); }
  Pool pool(const ReservationSettings& settings) const {
    return {admin_project, location, settings.edition};
  }
};

// An ACTIVE commitment between two of its changes.
struct CommitmentSpan {
  std::string id;
  Pool pool;
  Window window;
  int64_t slot_count = 0;
  std::string plan;
  std::string renewal_plan;
  bool is_flat_rate = false;
  std::optional<Micros> start_time;
  std::optional<Micros> end_time;
  bool assumed = false;  // a later snapshot stands in for the past
};

// An assignment that routes jobs, between two of its changes.
struct AssignmentSpan {
  std::string id;
  std::string reservation_id;  // its name is "none" for an assignment to on-demand
  std::string location;
  Window window;
  std::string assignee_type;  // PROJECT, FOLDER or ORGANIZATION
  std::string assignee_id;
  std::string job_type;
};

// A project option of an admin project, as last read. Unknown options are absent.
struct ProjectOption {
  std::string admin_project;
  std::string location;
  std::string name;
  std::string value;  // a list is joined by commas
};
constexpr std::string_view kFluidScalingOption = "preflight_fluid_autoscaling_reservations";
constexpr std::string_view kFairnessOption = "enable_reservation_based_fairness";

// Everything that the capacity views say, as intervals. A change takes effect at its whole second.
struct CapacityHistory {
  std::vector<ReservationHistory> reservations;  // by ID
  std::vector<CommitmentSpan> commitments;
  std::vector<AssignmentSpan> assignments;
  std::vector<ProjectOption> project_options;

  const ReservationHistory* find(std::string_view reservation_id) const;
  int64_t committed_slots(const Pool& pool, Second time) const;
  // `window`, cut wherever a reservation's settings or a commitment changes.
  std::vector<Window> steady_stretches(Window window) const;
};

}  // namespace slotwise
