#include "ingest/json_fields.h"

#include "ingest/job_rows.h"
#include "ingest/json_rows.h"
#include "ingest/locations.h"
#include "ingest/row_reader.h"

namespace slotwise::ingest {

Value field_value(const Field& field, std::string_view text) {
  thread_local Block block;
  thread_local RowReader reader("BigQuery's reply", {});
  const ColumnId id = column_id(field.path);
  block.add_cell(id) = Cell::of(text);
  reader.move_to(block, 0, 0);
  return reader.value(id);
}

void visit_job_resource(std::string_view json, const std::function<void(const Job&)>& visit) {
  JsonRows rows;
  rows.add_record(json);
  if (rows.block().rows != 1 || !rows.has_api_resources())
    throw Error("this is not a Job resource");
  RowReader reader("the Job resource", {});
  reader.move_to(rows.block(), 0, 0);
  Job job = JobFields(view(ViewId::jobs)).read(reader);
  const std::string location = LocationColumns().read(reader);
  job.location = location;
  visit(job);
}

}  // namespace slotwise::ingest
