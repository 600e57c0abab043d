#pragma once

#include <memory>
#include <vector>

#include "ingest/file_rows.h"

namespace slotwise::ingest {

// Reads a Job, all but its location, from a row of either job view.
class JobFields {
 public:
  explicit JobFields(const View& view);

  Job read(RowReader& row);  // it lasts until the next call

 private:
  void check_times(const Job& job, RowReader& row) const;

  struct Mapped {
    const Field* field;
    ColumnId id;
  };
  std::vector<Mapped> fields_;
  std::vector<Mapped> given_;  // those that these columns may hold
  ColumnSet columns_seen_;
  ColumnId start_time_;
  ColumnId end_time_;
  ColumnId table_project_ = column_id("destination_table.project_id");
  ColumnId table_dataset_ = column_id("destination_table.dataset_id");
  ColumnId table_name_ = column_id("destination_table.table_id");
  std::string destination_table_;
};

std::unique_ptr<RowMapper> job_mapper(const FileTarget& target);

}  // namespace slotwise::ingest
