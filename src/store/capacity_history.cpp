#include "store/capacity_history.h"

#include "model/reservation_id.h"
#include "store/capacity_events.h"
#include "store/reservation_history.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

// Each event in force, with when it held. The columns are those of sql/store/setting_spans.sql.
enum SpanColumn : uint8_t { kLocation, kProject, kId, kFrom, kTo, kIsFirst, kIsSnapshot, kOwn };

Result query_spans(Connection& connection, ViewId changes, std::string_view columns) {
  return connection.query(
      sql_file("store/setting_spans", {{"events", capacity_events_sql(changes)},
                                       {"object", std::string(view(changes).object_field)},
                                       {"columns", std::string(columns)}}));
}

// With only a snapshot, today's settings stand in for the past.
bool is_assumed(const Result& row) {
  return row.integer(kIsFirst) != 0 && row.integer(kIsSnapshot) != 0;
}

Window held(const Result& row) {
  return {is_assumed(row) ? 0 : to_second(row.integer(kFrom)),
          row.is_null(kTo) ? kForever : to_second(row.integer(kTo))};
}

std::vector<CommitmentSpan> read_commitments(Connection& connection) {
  std::vector<CommitmentSpan> spans;
  Result rows = query_spans(connection, ViewId::capacity_commitment_changes,
                            "edition, slot_count, commitment_plan, renewal_plan, is_flat_rate, "
                            "last_value(commitment_start_time IGNORE NULLS) OVER object, "
                            "last_value(commitment_end_time IGNORE NULLS) OVER object, action");
  while (rows.next()) {
    CommitmentSpan span{std::string(rows.text(kId)),
                        {std::string(rows.text(kProject)), std::string(rows.text(kLocation)),
                         pool_edition(rows.text(kOwn))},
                        held(rows),
                        rows.integer(kOwn + 1),
                        std::string(rows.text(kOwn + 2)),
                        std::string(rows.text(kOwn + 3)),
                        rows.integer(kOwn + 4) != 0,
                        rows.optional_integer(kOwn + 5),
                        rows.optional_integer(kOwn + 6),
                        is_assumed(rows)};
    // A renewal leaves the start time as it was, so the commitment held nothing before it.
    if (span.assumed && span.start_time) span.window.from = to_second(*span.start_time);
    // The export may begin after the purchase, and end before the expiry.
    if (rows.integer(kIsFirst) != 0 && rows.text(kOwn + 7) == "UPDATE" && span.start_time) {
      span.window.from = std::min(span.window.from, to_second(*span.start_time));
    }
    const bool has_term = span.plan == "ANNUAL" || span.plan == "THREE_YEAR";
    if (has_term && span.renewal_plan == "NONE" && span.end_time &&
        span.window.contains(to_second(*span.end_time))) {
      span.window.to = to_second(*span.end_time);
    }
    if (!span.window.empty()) spans.push_back(std::move(span));
  }
  return spans;
}

std::vector<AssignmentSpan> read_assignments(Connection& connection) {
  std::vector<AssignmentSpan> spans;
  Result rows =
      query_spans(connection, ViewId::assignment_changes,
                  "reservation_name, assignee_type, assignee_id, job_type, assignment_type");
  while (rows.next()) {
    if (rows.text(kOwn + 4) == "SCHEDULING_POLICY" || held(rows).empty()) continue;
    const ReservationId reservation{std::string(rows.text(kProject)),
                                    std::string(rows.text(kLocation)),
                                    std::string(rows.text(kOwn))};
    spans.push_back({std::string(rows.text(kId)), reservation.text(), reservation.location,
                     held(rows), std::string(rows.text(kOwn + 1)), std::string(rows.text(kOwn + 2)),
                     std::string(rows.text(kOwn + 3))});
  }
  return spans;
}

std::vector<ProjectOption> read_project_options(Connection& connection) {
  std::vector<ProjectOption> options;
  Result rows = connection.query("SELECT project_id, location, name, value FROM project_options");
  while (rows.next()) {
    options.push_back({std::string(rows.text(0)), std::string(rows.text(1)),
                       std::string(rows.text(2)), std::string(rows.text(3))});
  }
  return options;
}

}  // namespace

const CapacityHistory& capacity_history(Reader& reader) {
  return reader.cached<CapacityHistory>("capacity", [&] {
    return CapacityHistory{read_reservation_histories(reader), read_commitments(reader),
                           read_assignments(reader), read_project_options(reader)};
  });
}

}  // namespace slotwise::store
