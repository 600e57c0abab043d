#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/selection.h"
#include "analysis/window_options.h"
#include "base/text.h"
#include "model/reservation_id.h"
#include "reports/job_filters.h"
#include "reports/reports.h"
#include "store/capacity_events.h"
#include "store/reservation_history.h"
#include "store/schema.h"

namespace slotwise::reports {
namespace {

using namespace analysis;

// They describe the change or the moment, not a setting.
constexpr std::array<std::string_view, 7> kNotSettings{
    "project_id", "project_number",          "change_timestamp", "action",
    "user_email", "autoscale_current_slots", "assignee_number"};

// The log of one kind of object, in order of object and time.
class ChangeLog {
 public:
  ChangeLog(store::Reader& reader, const View& view)
      : view_(view),
        log_(reader.table(fmt::format("SELECT location, {} FROM ({}) WHERE coalesce(action, '') "
                                      "NOT IN ('SNAPSHOT', 'ABSENT') "
                                      "ORDER BY position",
                                      store::column_list(view),
                                      store::capacity_events_sql(view.id)))) {}

  size_t size() const { return log_.rows.size(); }
  const Value& at(size_t row, std::string_view column) const { return log_.at(row, column); }
  std::string text(size_t row, std::string_view column) const {
    return log_.find_column(column) ? to_text(at(row, column)) : "";
  }

  // "slot_capacity: 100 → 200", or every setting where there is nothing to compare with.
  std::string describe(size_t row) const {
    const bool follows =
        row > 0 && is_same_object(row - 1, row) && text(row - 1, "action") != "DELETE";
    if (text(row, "action") == "DELETE")
      return follows || row == 0 || !is_same_object(row - 1, row) ? "deleted" : "";
    std::vector<std::string> parts;
    for (size_t column = 1; column < log_.columns.size(); ++column) {
      const std::string& name = log_.columns[column];
      if (name == view_.object_field || std::ranges::contains(kNotSettings, name)) continue;
      const Value& value = log_.rows[row][column];
      if (!follows) {
        if (!is_null(value)) parts.push_back(fmt::format("{}: {}", name, to_text(value)));
      } else if (const Value& before = log_.rows[row - 1][column]; before != value) {
        parts.push_back(fmt::format("{}: {} → {}", name, shown(before), shown(value)));
      }
    }
    return join(parts, "; ");
  }

 private:
  static std::string shown(const Value& value) { return is_null(value) ? "none" : to_text(value); }

  bool is_same_object(size_t first, size_t second) const {
    return std::ranges::all_of(
        std::array<std::string_view, 3>{"location", "project_id", view_.object_field},
        [&](auto column) { return at(first, column) == at(second, column); });
  }

  const View& view_;
  Table log_;
};

bool is_selected(const Selection& selection, const ChangeLog& log, size_t row,
                 const std::string& reservation_id) {
  const Pool pool{log.text(row, "project_id"), log.text(row, "location"),
                  store::pool_edition(log.text(row, "edition"))};
  if (reservation_id.empty()) return selection.includes(pool);
  const ReservationHistory* known = selection.capacity().find(reservation_id);
  const bool is_assignment = !log.text(row, "assignment_id").empty();
  const bool has_settings = known != nullptr && !known->spans.empty();
  return selection.includes(
      ReservationHistory{.id = reservation_id, .location = pool.location},
      {is_assignment && has_settings ? known->spans.back().settings.edition : pool.edition});
}

}  // namespace

Answer changes(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  // Changes are few, and the ones that explain today's settings may be old.
  const Window window = has_window_option(request.options) ? selection.window : kAllTime;
  Answer answer{
      {{"change_timestamp", "kind", "name", "action", "change", "user_email", "reservation_id"},
       {}}};
  for (const auto& [id, kind] : {std::pair{ViewId::reservation_changes, "reservation"},
                                 {ViewId::capacity_commitment_changes, "commitment"},
                                 {ViewId::assignment_changes, "assignment"}}) {
    const ChangeLog log(reader, view(id));
    for (size_t row = 0; row < log.size(); ++row) {
      const Value& time = log.at(row, "change_timestamp");
      if (!window.contains(to_second(std::get<Time>(time).micros))) continue;
      const std::string reservation = log.text(row, "reservation_name");
      const std::string reservation_id =
          reservation.empty()
              ? ""
              : ReservationId{log.text(row, "project_id"), log.text(row, "location"), reservation}
                    .text();
      const std::string change = log.describe(row);
      if (change.empty() || !is_selected(selection, log, row, reservation_id)) continue;
      const std::string assignee = log.text(row, "assignee_id");
      answer.table.rows.push_back(
          {time, std::string(kind),
           assignee.empty() ? log.text(row, view(id).object_field) : assignee,
           log.at(row, "action"), change, log.at(row, "user_email"), text_or_null(reservation_id)});
    }
  }
  std::ranges::stable_sort(answer.table.rows, {},
                           [](const Row& row) { return std::get<Time>(row.front()); });
  answer.notes.append_range(notes_on_job_filters(selection));
  return answer;
}

}  // namespace slotwise::reports
