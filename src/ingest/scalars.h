#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/time.h"
#include "ingest/cell.h"
#include "ingest/known_hours.h"

namespace slotwise::ingest {

// What a file's values show of the way it writes numbers and dates. Where it shows both ways or
// neither, a value that depends on it is ambiguous.
struct Spelling {
  char separator = 0;  // of a CSV file
  bool decimal_point = false;
  bool decimal_comma = false;
  bool day_first = false;
  bool month_first = false;
  bool clock_with_seconds = false;
  bool clock_without_seconds = false;
  // A value was read one way only because other values are written that way.
  bool trusted_decimal_mark = false;
  bool trusted_date_order = false;
  bool trusted_dots = false;  // to mean that the day is first
};

// Each takes a cell that is not null, and throws BadValue. They add what they see to `spelling`.
int64_t to_integer(const Cell& cell, Spelling& spelling);
Micros to_time(const Cell& cell, Spelling& spelling, KnownHours* hours = nullptr);
bool to_boolean(const Cell& cell);

// Numbers become their digits, which `storage` then holds.
std::string_view to_plain_text(const Cell& cell, std::string& storage);
// An ID that BigQuery writes in digits, without what a spreadsheet adds to a number.
std::string to_numeric_id(const Cell& cell, Spelling& spelling);
// Such as 1.23E+15, which is how a spreadsheet shortens a long number.
void refuse_rounded(std::string_view text);

}  // namespace slotwise::ingest
