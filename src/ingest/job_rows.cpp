#include "ingest/job_rows.h"

#include <algorithm>

#include "base/text.h"
#include "store/job_seconds.h"

namespace slotwise::ingest {
namespace {

std::string longer_than_any_job() {
  return fmt::format("makes the job longer than the limit of {} days", kLongestJob / kDay);
}

class JobsMapper : public RowMapper {
 public:
  explicit JobsMapper(const FileTarget& target) : target_(target), fields_(target.view) {}

  void add(RowReader& row) override {
    Job job = fields_.read(row);
    if (job.job_id.empty()) row.refuse_missing("job_id");
    if (!job.creation_time) row.refuse_missing("creation_time");
    if (job.project_id.empty()) job.project_id = target_.project;
    FileExtent::Place& place = target_.extent.place(locations_.read(row, job.reservation_id));
    place.add(to_second(*job.creation_time));
    job.location = place.location;
    target_.writer.add_job(job);
    if (job.statement_type == "SCRIPT" && job.total_slot_ms > 0) ++working_scripts_;
    has_children_ |= !job.parent_job_id.empty();
  }

  std::optional<std::string> finish(const std::string& file_name, Dialect dialect) override {
    if (!dialect.is_api_resources || working_scripts_ == 0 || has_children_) return std::nullopt;
    return fmt::format(
        "{} lists {} without child jobs. Only the children's slot time counts: import them from "
        "`bq ls -j --parent_job_id=ID`, or export the JOBS view.",
        file_name, counted(working_scripts_, "script"));
  }

 private:
  FileTarget target_;
  JobFields fields_;
  LocationColumns locations_;
  int64_t working_scripts_ = 0;
  bool has_children_ = false;
};

// The hot loop of an import: it allocates nothing, and reads the job's own columns only when the
// store asks for them.
class TimelineMapper : public RowMapper {
 public:
  explicit TimelineMapper(const FileTarget& target) : target_(target), fields_(target.view) {}

  void add(RowReader& row) override {
    read_seconds(row);
    if (place_ == nullptr || row.written(reservation_id_) != written_reservation_ ||
        locations_.has_other_columns(row)) {
      read_reservation(row);
    }
    for (const JobSecond& second : seconds_) place_->add(second.second);
    if (!has_seconds_) count_whole_minutes();
    store::JobRef job{place_->location, row.text(project_id_), row.text(job_id_)};
    if (job.job_id.empty()) row.refuse_missing("job_id");
    if (job.project_id.empty()) job.project_id = target_.project;
    if (target_.writer.add_seconds(job, reservation_, seconds_))
      add_job(row, job, seconds_.front().second);
  }

  std::optional<std::string> finish(const std::string& file_name, Dialect /*dialect*/) override {
    if (rows_without_slot_time_ > 0 && !has_slot_time_) {
      throw Error("{}: no row has a value in period_slot_ms. {}", file_name, kExportAdvice);
    }
    if (!has_seconds_ && whole_minutes_ >= kTellingMinutes) {
      return fmt::format(
          "Every period_start in {} is a whole minute. Each row is read as one second of a job, so "
          "if its times were rounded or its rows summed, use and peaks are wrong. {}.",
          file_name, kExportAdvice);
    }
    if (rows_without_slot_time_ == 0) return std::nullopt;
    return fmt::format(
        "{} has no period_slot_ms in {} outside the queue. Use in such a second is taken as 0.",
        file_name, counted(rows_without_slot_time_, "row"));
  }

 private:
  static constexpr int64_t kTellingMinutes = 10;  // too many to be chance

  void count_whole_minutes() {
    for (const JobSecond& second : seconds_) has_seconds_ |= second.second % kMinute != 0;
    whole_minutes_ += std::ssize(seconds_);
  }

  void read_seconds(RowReader& row) {
    seconds_.clear();
    store::for_each_job_second(row.packed_seconds(), 0, [&](const JobSecond& second) {
      // Copied a member at a time: copying the whole of what was just written stalls the processor.
      JobSecond& copy = seconds_.emplace_back(second.second, second.slot_ms, second.state);
      if (second.runnable_units) copy.runnable_units = second.runnable_units;
    });
    if (!seconds_.empty()) {
      has_slot_time_ = true;
      return;
    }
    const auto start = row.number(period_start_);
    if (!start) row.refuse_missing("period_start");
    const auto slot_ms = row.number(period_slot_ms_);
    has_slot_time_ |= slot_ms.has_value();
    seconds_.push_back(
        {to_second(*start), slot_ms.value_or(0), state(row), row.number(runnable_units_)});
    if (!slot_ms && seconds_.back().state != JobState::pending) ++rows_without_slot_time_;
  }

  JobState state(RowReader& row) const {
    const auto written = row.written(state_);
    if (written == "RUNNING") return JobState::running;
    if (written == "PENDING") return JobState::pending;
    return written == "DONE" ? JobState::done : parse_job_state(row.text(state_));
  }

  void read_reservation(RowReader& row) {
    written_reservation_ = row.written(reservation_id_).value_or("");
    reservation_ = row.text(reservation_id_);
    place_ = &target_.extent.place(locations_.read(row, reservation_));
  }

  void add_job(RowReader& row, const store::JobRef& known, Second second) {
    Job job = fields_.read(row);
    if (job.creation_time && std::abs(second - to_second(*job.creation_time)) > kLongestJob) {
      row.refuse(period_start_, longer_than_any_job());
    }
    job.location = known.location;
    if (job.project_id.empty()) job.project_id = target_.project;

    job.listed = false;
    target_.writer.add_job(job);
  }

  FileTarget target_;
  JobFields fields_;
  LocationColumns locations_;
  ColumnId period_start_ = column_id("period_start");
  ColumnId period_slot_ms_ = column_id("period_slot_ms");
  ColumnId runnable_units_ = column_id("period_estimated_runnable_units");
  ColumnId state_ = column_id("state");
  ColumnId reservation_id_ = column_id("reservation_id");
  ColumnId project_id_ = column_id("project_id");
  ColumnId job_id_ = column_id("job_id");
  std::vector<JobSecond> seconds_;
  std::string written_reservation_;  // of the row before, as are the next two
  std::string reservation_;
  FileExtent::Place* place_ = nullptr;
  bool has_slot_time_ = false;
  bool has_seconds_ = false;
  int64_t whole_minutes_ = 0;  // rows, until one has seconds
  int64_t rows_without_slot_time_ = 0;
};

}  // namespace

JobFields::JobFields(const View& view)
    : start_time_(column_id(view.id == ViewId::jobs ? "start_time" : "job_start_time")),
      end_time_(column_id(view.id == ViewId::jobs ? "end_time" : "job_end_time")) {
  for (const Field& field : view.fields) {
    if (field.job_text != nullptr || field.job_number != nullptr) {
      fields_.push_back({&field, column_id(field.path)});
    }
  }
}

Job JobFields::read(RowReader& row) {
  if (row.present() != columns_seen_) {
    columns_seen_ = row.present();
    given_.clear();
    std::ranges::copy_if(fields_, std::back_inserter(given_),
                         [&](const Mapped& mapped) { return row.may_have(mapped.id); });
  }
  Job job;
  for (const auto [field, id] : given_) {
    if (field->job_text != nullptr) {
      job.*field->job_text = row.text(id);
    } else if (auto number = row.number(id)) {
      (job.*field->job_number).emplace(*number);  // a const or copied optional stalls the processor
    }
  }
  if (row.has(table_name_) && !row.text(table_name_).empty()) {
    job.destination_table = destination_table_ = fmt::format(
        "{}.{}.{}", row.text(table_project_), row.text(table_dataset_), row.text(table_name_));
  }

  check_times(job, row);
  return job;
}

void JobFields::check_times(const Job& job, RowReader& row) const {
  const auto began = job.start_time ? job.start_time : job.creation_time;
  if (job.end_time && began && *job.end_time < *began) {
    row.refuse(end_time_, "is before the job's start, " + format_time(*began));
  }
  std::optional<Micros> first = job.creation_time ? job.creation_time : job.start_time;
  if (!first) return;
  if (job.start_time && std::abs(*job.start_time - *first) > to_micros(kLongestJob)) {
    row.refuse(start_time_, longer_than_any_job());
  }
  if (job.end_time && *job.end_time - std::min(*first, *began) > to_micros(kLongestJob)) {
    row.refuse(end_time_, longer_than_any_job());
  }
}

std::unique_ptr<RowMapper> job_mapper(const FileTarget& target) {
  if (target.view.id == ViewId::jobs) return std::make_unique<JobsMapper>(target);
  return std::make_unique<TimelineMapper>(target);
}

}  // namespace slotwise::ingest
