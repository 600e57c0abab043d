#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "demo/calendar.h"
#include "model/capacity.h"

namespace slotwise::demo {

constexpr std::string_view kAdminProject = "acme-bq-admin";

struct SettingChange {
  Second time = 0;
  std::string_view admin;
  ReservationSettings settings;
};

struct Reservation {
  std::string_view name;
  std::string_view location;
  int64_t target_job_concurrency = 0;  // 0 is automatic, which never queues a load this small
  std::vector<SettingChange> changes;  // the first creates it, before the demo's first day

  std::string id() const;
  Pool pool() const;
  const ReservationSettings& settings_at(Second time) const;
};

// Each was bought before the demo's first day and outlasts its last.
struct Commitment {
  std::string_view id;
  Pool pool;
  int64_t slot_count = 0;
  std::string_view plan;
  Window term;
  std::string_view admin;
};

struct Assignment {
  std::string_view project;
  std::string_view reservation;
  Second time = 0;
  std::string_view admin;
};

// What the company has bought and set up.
struct Organization {
  explicit Organization(const Calendar& calendar);

  // Where a project's queries run; null for on-demand.
  const Reservation* reservation_for(std::string_view project, Second time) const;
  const Reservation& reservation(std::string_view name) const;
  int64_t committed_slots(const Pool& pool) const;

  std::vector<Reservation> reservations;
  std::vector<Commitment> commitments;
  std::vector<Assignment> assignments;
};

}  // namespace slotwise::demo
