#include "demo/capacity_views.h"

#include <numeric>
#include <utility>

#include "base/answer.h"
#include "base/text.h"
#include "model/capacity_seconds.h"

namespace slotwise::demo {
namespace {

Record operator+(Record first, const Record& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// A made-up number that stays the same for a name.
std::string number_of(std::string_view name) {
  const uint64_t seed =
      std::accumulate(name.begin(), name.end(), uint64_t{0},
                      [](uint64_t sum, char letter) { return sum * 31 + letter; });
  return std::to_string(100'000'000'000 + Random(seed).below(900'000'000'000));
}

Row row_of(ViewId id, const Record& cells) {
  const Record admin{{"project_id", std::string(kAdminProject)},
                     {"project_number", number_of(kAdminProject)}};
  Row row(view(id).fields.size());
  for (const auto& [path, value] : admin + cells) row[view(id).index(path)] = value;
  return row;
}

Record change(Second time, std::string_view action, std::string_view admin) {
  return {{"change_timestamp", Time::at(time)},
          {"action", std::string(action)},
          {"user_email", std::string(admin)}};
}

Record settings_cells(const Reservation& reservation, const ReservationSettings& settings,
                      int64_t autoscale_slots) {
  return {{"reservation_name", std::string(reservation.name)},
          {"ignore_idle_slots", settings.ignore_idle_slots},
          {"slot_capacity", settings.slot_capacity},
          {"autoscale.current_slots", autoscale_slots},
          {"autoscale.max_slots", settings.autoscale_max_slots},
          {"edition", settings.edition}};
}

std::string ddl(std::string_view kind, std::string_view location, std::string_view name,
                std::string_view options) {
  return fmt::format("CREATE {} `{}.region-{}.{}` OPTIONS ({});", kind, kAdminProject,
                     to_lower(location), name, options);
}

std::string pack_details(const ReservationSettings& settings, std::span<const int64_t> levels) {
  std::vector<CapacitySecond> seconds;
  seconds.reserve(levels.size());
  for (const int64_t level : levels) {
    seconds.push_back({static_cast<int>(seconds.size()), level, settings.autoscale_max_slots,
                       settings.slot_capacity});
  }
  return pack_capacity_seconds(std::move(seconds));
}

}  // namespace

void CapacityViews::add_minute(const Reservation& reservation, Window minute,
                               const MinuteLevels& levels) {
  constexpr ViewId kView = ViewId::reservations_timeline;
  static const size_t kStart = view(kView).index("period_start");
  static const size_t kCurrent = view(kView).index("autoscale.current_slots");
  static const size_t kCharged = view(kView).index("period_autoscale_slot_seconds");
  static const size_t kDetails = view(kView).index("per_second_details");

  LastMinute& last = last_minutes_[&reservation];
  const ReservationSettings& settings = reservation.settings_at(minute.from);
  if (std::exchange(last.settings, &settings) != &settings) {
    const int64_t committed = organization_.committed_slots(reservation.pool());
    const int64_t reach = settings.ignore_idle_slots ? 0 : committed;
    last.row =
        row_of(kView, settings_cells(reservation, settings, 0) +
                          Record{
                              {"reservation_id", reservation.id()},
                              {"slots_assigned", settings.slot_capacity},
                              {"slots_max_assigned", std::max(settings.slot_capacity, reach)},
                              {"is_creation_region", true},
                          });
  }
  const auto elapsed = std::span(levels).first(minute.seconds());
  const int64_t charged = std::reduce(elapsed.begin(), elapsed.end());
  last.autoscale_slots = elapsed.back();
  last.row[kStart] = Time::at(minute.from);
  last.row[kCurrent] = elapsed.front();
  last.row[kCharged] = charged;
  last.row[kDetails] = charged > 0 ? Value(pack_details(settings, elapsed)) : Value();
  writer_.add_row(kView, reservation.location, last.row);
}

void CapacityViews::add_settings() {
  for (const Reservation& reservation : organization_.reservations) add_reservation(reservation);
  for (const Commitment& commitment : organization_.commitments) add_commitment(commitment);
  for (const Assignment& assignment : organization_.assignments) add_assignment(assignment);
}

void CapacityViews::add_reservation(const Reservation& reservation) {
  const Record fixed{{"target_job_concurrency", reservation.target_job_concurrency},
                     {"primary_location", std::string(reservation.location)}};
  std::string_view action = "CREATE";
  for (const auto& [time, admin, settings] : reservation.changes) {
    const Record cells = change(time, std::exchange(action, "UPDATE"), admin) + fixed +
                         settings_cells(reservation, settings, 0);
    writer_.add_row(ViewId::reservation_changes, reservation.location,
                    row_of(ViewId::reservation_changes, cells));
  }
  const LastMinute& last = last_minutes_.at(&reservation);
  const ReservationSettings& settings = *last.settings;
  const std::string options = fmt::format(
      "edition = '{}', slot_capacity = {}, autoscale_max_slots = {}, ignore_idle_slots = {}",
      settings.edition, settings.slot_capacity, settings.autoscale_max_slots,
      settings.ignore_idle_slots);
  const Record cells =
      fixed + settings_cells(reservation, settings, last.autoscale_slots) +
      Record{{"ddl", ddl("RESERVATION", reservation.location, reservation.name, options)}};
  writer_.add_row(ViewId::reservations, reservation.location, row_of(ViewId::reservations, cells));
}

void CapacityViews::add_commitment(const Commitment& commitment) {
  const std::string& location = commitment.pool.location;
  const Record cells{{"capacity_commitment_id", std::string(commitment.id)},
                     {"commitment_plan", std::string(commitment.plan)},
                     {"renewal_plan", std::string(commitment.plan)},
                     {"state", "ACTIVE"},
                     {"slot_count", commitment.slot_count},
                     {"edition", commitment.pool.edition},
                     {"is_flat_rate", false}};
  const Record purchase = change(commitment.term.from, "CREATE", commitment.admin) +
                          Record{{"commitment_start_time", Time::at(commitment.term.from)},
                                 {"commitment_end_time", Time::at(commitment.term.to)}};
  writer_.add_row(ViewId::capacity_commitment_changes, location,
                  row_of(ViewId::capacity_commitment_changes, cells + purchase));
  const std::string options =
      fmt::format("slot_count = {}, plan = '{}', edition = '{}'", commitment.slot_count,
                  commitment.plan, commitment.pool.edition);
  const Record snapshot{{"ddl", ddl("CAPACITY", location, commitment.id, options)}};
  writer_.add_row(ViewId::capacity_commitments, location,
                  row_of(ViewId::capacity_commitments, cells + snapshot));
}

void CapacityViews::add_assignment(const Assignment& assignment) {
  const std::string_view location = organization_.reservation(assignment.reservation).location;
  const std::string id = number_of(fmt::format("assignment of {}", assignment.project));
  const Record cells{{"assignment_id", id},
                     {"reservation_name", std::string(assignment.reservation)},
                     {"job_type", "QUERY"},
                     {"assignee_id", std::string(assignment.project)},
                     {"assignee_number", number_of(assignment.project)},
                     {"assignee_type", "PROJECT"}};
  const Record creation =
      change(assignment.time, "CREATE", assignment.admin) + Record{{"state", "ACTIVE"}};
  writer_.add_row(ViewId::assignment_changes, location,
                  row_of(ViewId::assignment_changes, cells + creation));
  const Record snapshot{
      {"ddl",
       ddl("ASSIGNMENT", location, fmt::format("{}.{}", assignment.reservation, id),
           fmt::format("assignee = 'projects/{}', job_type = 'QUERY'", assignment.project))}};
  writer_.add_row(ViewId::assignments, location, row_of(ViewId::assignments, cells + snapshot));
}

}  // namespace slotwise::demo
