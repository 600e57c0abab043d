#include "ingest/spelling_survey.h"

#include <array>

#include "ingest/formats.h"

namespace slotwise::ingest {
namespace {

// Reads the cell as if the spelling were settled, so that an ambiguous one costs no exception.
// What it then shows of the other way is evidence, and both ways are tried.
void learn_spelling(const Cell& cell, bool is_time, Spelling& seen,
                    std::array<KnownHours, 2>& hours) {
  for (const bool european : {false, true}) {
    Spelling assumed{seen.separator, !european, european, european, !european};
    try {
      is_time ? to_time(cell, assumed, &hours.at(european ? 1 : 0)) : to_integer(cell, assumed);
    } catch (const BadValue&) {  // NOLINT(bugprone-empty-catch): the import reports it in its turn
    }
    if (european) {
      seen.decimal_point |= assumed.decimal_point;
      seen.month_first |= assumed.month_first;
    } else {
      seen.decimal_comma |= assumed.decimal_comma;
      seen.day_first |= assumed.day_first;
    }
  }
}

}  // namespace

void survey_spelling(RowSource& source, FieldType type, Spelling& seen) {
  const auto columns = known_columns();
  const bool of_times = type == FieldType::time;
  const auto is_shown = [&] {
    return of_times ? seen.day_first || seen.month_first : seen.decimal_point || seen.decimal_comma;
  };
  std::array<KnownHours, 2> hours;
  while (const Block* block = is_shown() ? nullptr : source.next()) {
    for (ColumnId id = 0; id < columns.size(); ++id) {
      if (!block->present[id] || columns[id].type != type) continue;
      for (size_t row = 0; row < block->rows; ++row) {
        const Cell cell = block->columns[id].at(row);
        if (cell.kind == Cell::Kind::text) learn_spelling(cell, of_times, seen, hours);
      }
    }
  }
}

void check_spelling_is_steady(const std::string& file_name, const Spelling& spelling) {
  // A spreadsheet that expects the day first gives its dots to the month-first dates that it
  // misreads.
  if (spelling.month_first &&
      (spelling.trusted_dots || (spelling.trusted_date_order && spelling.day_first))) {
    throw Error(
        "{} has the day first in some dates and the month first in others, so one like 04/05/2026 "
        "is ambiguous. Save times as 2026-03-02 10:00:07. {}",
        file_name, kExportAdvice);
  }
  if (spelling.trusted_decimal_mark && spelling.decimal_point && spelling.decimal_comma) {
    throw Error(
        "{} has decimal points in some numbers and decimal commas in others, so one like 1.000 is "
        "ambiguous. Save whole numbers without either. {}",
        file_name, kExportAdvice);
  }
}

}  // namespace slotwise::ingest
