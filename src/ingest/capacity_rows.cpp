#include "ingest/capacity_rows.h"

namespace slotwise::ingest {
namespace {

class CapacityMapper : public RowMapper {
 public:
  explicit CapacityMapper(const FileTarget& target) : target_(target), view_(target.view) {
    for (const Field& field : view_.fields) ids_.push_back(column_id(field.path));
    values_.resize(ids_.size());
  }

  void add(RowReader& row) override {
    for (size_t field = 0; field < ids_.size(); ++field) values_[field] = row.value(ids_[field]);
    fill_identity(row);
    check_required(row);
    check_max_slots(row);
    if (view_.id == ViewId::reservations_timeline) round_to_minute(row, time_.value());

    FileExtent::Place& place = target_.extent.place(locations_.read(row));
    place.admin_projects.insert(to_text(values_[project_]));
    if (time_) place.add(to_second(std::get<Time>(values_[*time_]).micros));
    if (reservation_id_) {
      values_[*reservation_id_] =
          ReservationId{to_text(values_[project_]), place.location, to_text(values_[*name_])}
              .text();
    }
    target_.writer.add_row(view_.id, place.location, values_);
  }

 private:
  // A reservation's ID may stand in for its project and name.
  void fill_identity(RowReader& row) {
    if (name_ && (is_null(values_[project_]) || is_null(values_[*name_]))) {
      if (const auto id = ReservationId::parse(row.text(reservation_id_column_))) {
        values_[project_] = id->admin_project;
        values_[*name_] = id->name;
      }
    }
    if (is_null(values_[project_])) values_[project_] = text_or_null(target_.project);
  }

  void check_required(const RowReader& row) const {
    if (is_null(values_[project_])) {
      row.refuse_missing("project_id", ". Name the admin project with --project");
    }
    for (size_t field = 0; field < ids_.size(); ++field) {
      if (view_.fields[field].has(kRequired) && is_null(values_[field])) {
        row.refuse_missing(view_.fields[field].path);
      }
    }
  }

  // `SELECT autoscale.max_slots` gives a column named like the reservation's own max_slots, which
  // is only ever set together with a scaling mode.
  void check_max_slots(RowReader& row) const {
    if (!max_slots_ || to_number(values_[*max_slots_]).value_or(0) == 0) return;
    if (holds(row.present(), "scaling_mode") || holds(row.present(), "autoscale.max_slots")) return;
    row.refuse(ids_[*max_slots_],
               "is ambiguous. If the column is autoscale.max_slots, name it autoscale_max_slots; "
               "otherwise export scaling_mode with it");
  }

  // A spreadsheet's day number may be a little off. Rows that start within a minute would overlap.
  void round_to_minute(RowReader& row, size_t field) {
    Time& start = std::get<Time>(values_[field]);
    const Second nearest = to_second(start.micros + kMicrosPerSecond / 2);
    if (nearest % kMinute != 0) {
      row.refuse(ids_[field], "is not a whole minute, as every period_start of this view is");
    }
    start = Time::at(nearest);
  }

  FileTarget target_;
  const View& view_;
  std::vector<ColumnId> ids_;
  Row values_;
  LocationColumns locations_;
  ColumnId reservation_id_column_ = column_id("reservation_id");
  size_t project_ = view_.index("project_id");
  std::optional<size_t> name_ = view_.find("reservation_name");
  std::optional<size_t> reservation_id_ = view_.find("reservation_id");
  std::optional<size_t> max_slots_ = view_.find("max_slots");
  std::optional<size_t> time_ = view_.find(view_.time_field);
};

}  // namespace

std::unique_ptr<RowMapper> capacity_mapper(const FileTarget& target) {
  return std::make_unique<CapacityMapper>(target);
}

}  // namespace slotwise::ingest
