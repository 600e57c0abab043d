#include "demo/organization.h"

#include <algorithm>

#include "model/reservation_id.h"

namespace slotwise::demo {
namespace {

constexpr std::string_view kPriya = "priya.nair@example.com";
constexpr std::string_view kMarcus = "marcus.webb@example.com";
constexpr std::string_view kTerraform = "terraform@example.com";

ReservationSettings borrowing(int64_t baseline, int64_t autoscale_max) {
  return {.slot_capacity = baseline, .autoscale_max_slots = autoscale_max};
}

ReservationSettings isolated(int64_t baseline, int64_t autoscale_max) {
  return {
      .slot_capacity = baseline, .autoscale_max_slots = autoscale_max, .ignore_idle_slots = true};
}

ReservationSettings standard(int64_t autoscale_max) {
  return {.edition = "STANDARD", .autoscale_max_slots = autoscale_max, .ignore_idle_slots = true};
}

std::vector<Reservation> make_reservations(const Calendar& calendar) {
  const auto on = [&](int days_ago, int hour, int minute) {
    return calendar.days_ago(days_ago) + clock_time(hour, minute);
  };
  const Second cut = calendar.workday(2) + clock_time(9, 42);
  return {
      {"etl",
       "US",
       0,
       {{on(346, 15, 20), kPriya, borrowing(300, 900)},
        {on(21, 16, 5), kPriya, borrowing(400, 900)}}},
      {"dashboards",
       "US",
       0,
       {{on(346, 15, 24), kPriya, isolated(50, 1150)},
        {on(12, 14, 31), kTerraform, isolated(50, 1350)}}},
      // Starved: it may not borrow, and it runs few queries at once.
      {"adhoc", "US", 5, {{on(290, 19, 2), kMarcus, isolated(0, 200)}}},
      // Oversized: sized for a project that has since shrunk.
      {"ml", "US", 0, {{on(204, 17, 48), kMarcus, borrowing(500, 0)}}},
      // Lives on the slots that ml leaves idle.
      {"finance", "US", 0, {{on(160, 13, 11), kTerraform, borrowing(50, 0)}}},
      {"dev",
       "US",
       0,
       {{on(122, 20, 37), kTerraform, standard(300)}, {on(33, 18, 9), kTerraform, standard(400)}}},
      {"eu-reporting",
       "EU",
       0,
       {{on(98, 8, 55), kPriya, borrowing(50, 450)}, {cut, kMarcus, borrowing(50, 100)}}},
  };
}

std::vector<Commitment> make_commitments(const Calendar& calendar) {
  const Pool pool{std::string(kAdminProject), "US", "ENTERPRISE"};
  const auto term = [&](int days_ago, int days) {
    const Second start = calendar.days_ago(days_ago) + clock_time(15, 2);
    return Window{start, start + days * kDay};
  };
  return {
      {"11457203948816620417", pool, 600, "ANNUAL", term(346, 365), kPriya},
      {"7930186625540371952", pool, 400, "THREE_YEAR", term(204, 1095), kMarcus},
  };
}

}  // namespace

std::string Reservation::id() const {
  return ReservationId{std::string(kAdminProject), std::string(location), std::string(name)}.text();
}

Pool Reservation::pool() const {
  return {std::string(kAdminProject), std::string(location), changes.front().settings.edition};
}

const ReservationSettings& Reservation::settings_at(Second time) const {
  return std::prev(std::ranges::upper_bound(changes, time, {}, &SettingChange::time))->settings;
}

Organization::Organization(const Calendar& calendar)
    : reservations(make_reservations(calendar)), commitments(make_commitments(calendar)) {
  const auto assign = [&](std::string_view name, std::initializer_list<std::string_view> projects) {
    const SettingChange& creation = reservation(name).changes.front();
    Second time = creation.time;
    for (const std::string_view project : projects) {
      assignments.push_back({project, name, time += kMinute, creation.admin});
    }
  };
  assign("etl", {"acme-warehouse", "acme-ingest"});
  assign("dashboards", {"acme-looker", "acme-analytics"});
  assign("adhoc", {"acme-product", "acme-sales-ops"});
  assign("ml", {"acme-ml"});
  assign("finance", {"acme-finance"});
  assign("dev", {"acme-warehouse-dev"});
  assign("eu-reporting", {"acme-eu-reporting"});
  assignments.push_back(
      {"acme-growth", "adhoc", calendar.days_ago(17) + clock_time(15, 47), kMarcus});
}

const Reservation& Organization::reservation(std::string_view name) const {
  return *std::ranges::find(reservations, name, &Reservation::name);
}

const Reservation* Organization::reservation_for(std::string_view project, Second time) const {
  const auto found = std::ranges::find(assignments, project, &Assignment::project);
  if (found == assignments.end() || time < found->time) return nullptr;
  return &reservation(found->reservation);
}

int64_t Organization::committed_slots(const Pool& pool) const {
  int64_t slots = 0;
  for (const Commitment& commitment : commitments) {
    if (commitment.pool == pool) slots += commitment.slot_count;
  }
  return slots;
}

}  // namespace slotwise::demo
