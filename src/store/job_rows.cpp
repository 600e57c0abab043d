#include "store/job_rows.h"

namespace slotwise::store {

FactsRow read_facts_row(const Result& row) {
  FactsRow facts{row.integer(0), row.optional_integer(1), {.location = row.text(2)}};
  size_t column = 3;
  for (const Field& field : view(ViewId::jobs).fields) {
    if (field.job_text != nullptr) {
      facts.job.*field.job_text = row.text(column++);
    } else {
      facts.job.*field.job_number = row.optional_integer(column++);
    }
  }
  facts.job.listed = row.integer(column) != 0;
  facts.derived = {row.integer(column + 1) != 0,
                   row.integer(column + 2) != 0,
                   row.integer(column + 3) != 0,
                   row.optional_integer(column + 4),
                   {row.integer(column + 5), row.integer(column + 6)}};
  return facts;
}

void RowHash::add_row(const Result& row) {
  for (size_t column = 0; column < row.names().size(); ++column) {
    row.column(column).type() == ColumnType::text ? add(row.text(column))
                                                  : add(row.optional_integer(column));
  }
  end_row();
}

}  // namespace slotwise::store
