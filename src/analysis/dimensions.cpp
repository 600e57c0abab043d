#include <algorithm>

#include "analysis/filter_values.h"
#include "analysis/selection.h"
#include "analysis/summarized.h"
#include "analysis/teams.h"
#include "base/error.h"
#include "base/text.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

Dimension stored(std::string_view name, const std::string& column) {
  return {std::string(name), column, column, {column}};
}

Dimension label_dimension(std::string_view key) {
  if (key.empty()) throw UsageError("a label needs its key, as in label:team or team=ads");
  return {"label", "label", label_sql(key), {"labels"}};
}

// Many exports have no edition column, so the reservation's edition at the time fills in.
Dimension edition_dimension(const CapacityHistory& capacity, Rows rows) {
  Dimension edition{"edition", "edition", "edition", {"edition", "reservation_id"}};
  std::string cases;
  for (const ReservationHistory& reservation : capacity.reservations) {
    const auto& spans = reservation.spans;
    for (size_t index = 0; index < spans.size(); ++index) {
      std::string condition = "reservation_id = " + store::quoted(reservation.id);
      if (index + 1 < spans.size()) {
        if (spans[index + 1].settings.edition == spans[index].settings.edition) continue;
        const Window before{0, spans[index + 1].window.from};
        condition += " AND " + (rows == Rows::use ? store::seconds_in("period", before)
                                                  : store::times_in("creation_time", before));
        edition.stored_columns.emplace_back("period");
      }
      cases +=
          fmt::format(" WHEN {} THEN {}", condition, store::quoted(spans[index].settings.edition));
    }
  }
  if (!cases.empty()) edition.sql = fmt::format("coalesce(edition, CASE{} END)", cases);
  return edition;
}

void refuse_over(const WindowSet& hours, std::string_view what, std::string_view remedy) {
  if (hours.empty()) return;
  throw UsageError("between {} and {} the store has summaries, which did not keep {}; {}",
                   format_time(to_micros(hours.hull().from)),
                   format_time(to_micros(hours.hull().to)), what, remedy);
}

void require_label(const Selection& selection, std::string_view key, std::string_view wanted_by) {
  refuse_over(without_label(selection, key), fmt::format("the label '{}'{}", key, wanted_by),
              "choose other dates; later syncs keep the keys in bigquery.label_keys and [[teams]]");
}

}  // namespace

Dimension Selection::dimension(std::string_view name, Rows rows) const {
  constexpr std::string_view kLabelPrefix = "label:";
  if (name == "project") return stored(name, "project_id");
  if (name == "user") return stored(name, "user_email");
  if (name == "reservation") return stored(name, "reservation_id");
  if (name == "query") {
    refuse_over(summarized(*this), "each query's totals",
                "choose other dates, or `report top-jobs`");
    return stored(name, "query_hash");
  }
  if (name == "job_type" || name == "location") return stored(name, std::string(name));
  if (name == "edition") return edition_dimension(capacity(), rows);
  if (name == "team") {
    Dimension team = team_dimension(request().config);
    for (const std::string& key : team_label_keys(request().config)) {
      require_label(*this, key, " that a team's rule names");
    }
    return team;
  }
  if (name.starts_with(kLabelPrefix)) {
    Dimension label = label_dimension(name.substr(kLabelPrefix.size()));
    require_label(*this, name.substr(kLabelPrefix.size()), "");
    return label;
  }
  if (name == "reason") return {"reason", "reason", "error_reason", {"error_reason"}};
  if (rows == Rows::jobs && (name == "statement_type" || name == "state")) {
    return stored(name, std::string(name));
  }
  throw UsageError(
      "--by: '{}' is not one of project, user, reservation, query, label:KEY, job_type, location, "
      "edition, team, reason{}",
      name, rows == Rows::jobs ? ", statement_type, state" : "");
}

std::vector<Dimension> Selection::by(Rows rows) const {
  std::vector<Dimension> dimensions;
  for (const std::string& name : request().options.list("by")) {
    Dimension next = dimension(name, rows);
    if (std::ranges::contains(dimensions, next.sql, &Dimension::sql)) continue;
    // A second label cannot have the same column as the first.
    if (std::ranges::contains(dimensions, next.column, &Dimension::column)) next.column = name;
    dimensions.push_back(std::move(next));
  }
  return dimensions;
}

}  // namespace slotwise::analysis
