#include <fmt/format.h>

#include <algorithm>

#include "analysis/selection.h"
#include "base/text.h"
#include "reports/job_filters.h"
#include "reports/reports.h"
#include "store/capacity_events.h"
#include "store/reservation_history.h"
#include "store/reservation_id.h"
#include "store/sql.h"

namespace slotwise::reports {
namespace {

using namespace analysis;

// Capacity belongs to no job, so only the filters on where it is apply to it.
std::string capacity_filter(Selection selection) {
  const Filters given = selection.filters;
  selection.filters = {.reservation_ids = given.reservation_ids, .locations = given.locations};
  return selection.where() +
         (given.editions.empty() ? "" : " AND " + store::is_in("edition", given.editions));
}

// A reservation that only RESERVATIONS_TIMELINE tells of has no row in the other two views.
void add_timeline_reservations(const Selection& selection, Table& table) {
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    const ReservationSettings* settings = reservation.current();
    if (settings == nullptr || !selection.includes(reservation, *settings) ||
        std::ranges::any_of(
            table.rows, [&](const Row& row) { return to_text(row.front()) == reservation.id; })) {
      continue;
    }
    Row& row = table.rows.emplace_back(table.columns.size());
    for (const auto& [column, value] :
         Record{{"reservation_id", reservation.id},
                {"project_id", reservation.admin_project},
                {"reservation_name", reservation.name},
                {"location", reservation.location},
                {"edition", settings->edition},
                {"slot_capacity", settings->slot_capacity},
                {"autoscale_current_slots", reservation.latest_autoscale_slots},
                {"autoscale_max_slots", settings->autoscale_max_slots},
                {"ignore_idle_slots", settings->ignore_idle_slots}}) {
      row[table.find_column(column).value()] = value;
    }
  }
}

}  // namespace

Answer reservations(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  Answer answer{reader.table(store::sql_file(
      "reports/reservations", {{"id", store::kReservationIdSql},
                               {"current", store::current_objects_sql(ViewId::reservation_changes)},
                               {"where", capacity_filter(selection)}}))};
  add_timeline_reservations(selection, answer.table);
  answer.notes = notes_on_job_filters(selection);
  return answer;
}

Answer assignments(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  const Filters& filters = selection.filters;
  std::vector<std::string> tests{capacity_filter(selection)};
  if (!filters.job_types.empty()) tests.push_back(store::is_in("job_type", filters.job_types));
  // A folder or an organization may hold the project.
  if (!filters.projects.empty()) {
    tests.push_back(fmt::format("({} OR assignee_type <> 'PROJECT')",
                                store::is_in("assignee_id", filters.projects)));
  }
  if (const auto assignee = request.options.text("assignee")) {
    tests.push_back(
        fmt::format("contains(lower(assignee_id), {})", store::quoted(to_lower(*assignee))));
  }
  if (const auto type = request.options.text("assignee-type")) {
    tests.push_back("assignee_type = " + store::quoted(to_upper(*type)));
  }

  std::string live = "(NULL::VARCHAR, NULL::BIGINT, NULL::BIGINT, NULL::VARCHAR)";
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (const ReservationSettings* settings = reservation.current()) {
      live +=
          fmt::format(", ({}, {}, {}, {})", store::quoted(reservation.id), settings->slot_capacity,
                      settings->most_autoscaled_slots(), store::quoted(settings->edition));
    }
  }
  return {reader.table(store::sql_file(
      "reports/assignments", {{"id", store::kReservationIdSql},
                              {"current", store::current_objects_sql(ViewId::assignment_changes)},
                              {"reservations", live},
                              {"where", join(tests, " AND ")}}))};
}

Answer commitments(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  Table table = reader.table(
      fmt::format("SELECT capacity_commitment_id, commitment_plan, slot_count, edition, state, "
                  "commitment_start_time, commitment_end_time, renewal_plan, is_flat_rate, "
                  "project_id, location "
                  "FROM ({}) ORDER BY commitment_end_time, capacity_commitment_id",
                  store::live_commitments_sql(request.now)));
  const auto text_of = [&](const Row& row, std::string_view column) {
    return to_text(row[table.find_column(column).value()]);
  };
  std::erase_if(table.rows, [&](const Row& row) {
    return !selection.includes(Pool{text_of(row, "project_id"), text_of(row, "location"),
                                    store::pool_edition(text_of(row, "edition"))});
  });
  return {std::move(table), notes_on_job_filters(selection)};
}

}  // namespace slotwise::reports
