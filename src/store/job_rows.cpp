#include "store/job_rows.h"

namespace slotwise::store {

Job read_facts_row(const Result& row, JobFacts& facts) {
  Job job;
  size_t column = 2;
  for (const Field& field : stored_job_fields().in_own_column) {
    if (field.job_text != nullptr) {
      job.*field.job_text = row.text(column++);
    } else {
      job.*field.job_number = row.optional_integer(column++);
    }
  }
  job.listed = row.integer(column++) != 0;
  facts = {.key = row.integer(0),
           .parent_key = row.optional_integer(1),
           .labels_inherited = row.integer(column++) != 0,
           .is_script = row.integer(column++) != 0,
           .counted = row.integer(column++) != 0,
           .seen_until = row.optional_integer(column++),
           .use = {row.integer(column++), row.integer(column++)}};
  for (const Field& field : stored_job_fields().in_keywords)
    job.*field.job_text = row.text(column++);
  for (const Field& field : stored_job_fields().in_plan) job.*field.job_text = row.text(column++);
  return job;
}

uint64_t facts_hash(const Job& job, const JobFacts& facts) {
  RowHash hash;
  write_facts(hash, job, facts);
  hash.end_row();
  return hash.value();
}

void RowHash::add_row(const Result& row) {
  for (size_t column = 0; column < row.names().size(); ++column) {
    row.column(column).type() == ColumnType::text ? add(row.text(column))
                                                  : add(row.optional_integer(column));
  }
  end_row();
}

}  // namespace slotwise::store
