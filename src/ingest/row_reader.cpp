#include "ingest/row_reader.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/text.h"
#include "ingest/resource_name.h"
#include "ingest/spelling_survey.h"
#include "model/reservation_id.h"

namespace slotwise::ingest {
namespace {

using enum FieldType;

int64_t most_of(std::string_view path) {
  if (path == "total_slot_ms") return kMostSlotMsInJob;
  if (path == "period_slot_ms") return kMostSlotMsInSecond;
  if (path == "period_autoscale_slot_seconds") return kMostSlots * kMinute;
  return path.contains("slot") ? kMostSlots : std::numeric_limits<int64_t>::max();
}

inline bool spells_null(std::string_view written) {
  static constexpr std::array<std::string_view, 14> kNulls{"null", "NULL", "Null", "None", "NaN",
                                                           "nan",  "NaT",  "<NA>", "NA",   "N/A",
                                                           "n/a",  "#N/A", "\\N",  "-"};
  if (written.empty() || written.size() > 4) return false;
  return ((written[0] | ' ') == 'n' || std::string_view("<#\\-").contains(written[0])) &&
         std::ranges::contains(kNulls, written);
}

std::string canonical_reservation(std::string_view written) {
  if (const auto name = ResourceName::parse(written)) {
    if (name->reservation == "none") return {};
    return ReservationId{std::string(name->project), canonical_location(name->location),
                         std::string(name->reservation)}
        .text();
  }
  if (const auto id = ReservationId::parse(written)) return id->text();
  return written == "none" || written == "unreserved" ? "" : std::string(written);
}

// Enums are open, so any word will do, but "DELETE." must not pass for a new one.
std::string to_keyword(std::string_view written) {
  std::string word = to_upper(written);
  std::ranges::replace(word, ' ', '_');
  if (word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != std::string::npos) {
    throw BadValue("is not one of BigQuery's keywords, which have only letters and underscores");
  }
  return word;
}

// Cut between characters.
std::string shortened(std::string written) {
  size_t length = 80;
  if (written.size() <= length) return written;
  while (length > 0 && (written[length] & 0xc0) == 0x80) --length;
  return written.substr(0, length) + "...";
}

}  // namespace

RowReader::RowReader(std::string file_name, Dialect dialect, Reopen reopen)
    : file_name_(std::move(file_name)),
      reopen_(std::move(reopen)),
      spelling_{dialect.separator},
      conversions_(columns_.size()),
      nested_(columns_.size()) {
  for (const KnownColumn& column : columns_) {
    Rule rule{store::ColumnType::other};
    if (column.type == integer) rule = {store::ColumnType::integer, 0, most_of(column.path)};
    if (column.type == boolean) rule = {store::ColumnType::boolean, 0, 1};
    if (column.type == FieldType::time) {
      rule = {store::ColumnType::time, to_micros(kAcceptedTimes.from),
              to_micros(kAcceptedTimes.to) - 1};
    }
    rule.numeric_id = column.path.ends_with("_number") || column.path == "assignment_id" ||
                      column.path == "capacity_commitment_id" || column.path == "assignee_id";
    rule.verbatim = column.type == FieldType::text && !rule.numeric_id && dialect.separator == 0;
    rule.is_prose =
        column.path == "query" || column.path == "error_result.message" || column.path == "ddl";
    rule.may_spell_null = column.path != "job_id" && column.path != "reservation_name";
    rules_.push_back(rule);
  }
}

// Most cells are text that needs no tidying. Empty for any other.
inline std::string_view RowReader::tidy_text(ColumnId id) const {
  const std::string_view text = block_->columns[id].text_at(row_);
  const bool is_tidy =
      !text.empty() && text.front() > ' ' && text.back() > ' ' && !spells_null(text);
  return is_tidy ? text : std::string_view();
}

Cell RowReader::cell(ColumnId id) {
  Cell found = block_->columns[id].at(row_);
  if (found.kind == Cell::Kind::text) {
    const std::string_view trimmed = trim(found.text);
    if (!rules_[id].is_prose || trimmed.empty()) found = Cell::of(trimmed);
  }
  if (spelling_.separator != 0 && rules_[id].may_spell_null && spells_null(found.text)) found = {};
  const auto parent = columns_[id].parent;
  if (!found.is_null() || !parent || !columns_[*parent].is_struct || !may_have(*parent))
    return found;
  const Cell holder = cell(*parent);
  if (holder.is_null()) return {};
  try {
    return nested_[id].member(holder, columns_[*parent], columns_[id].name());
  } catch (const BadValue& problem) {
    refuse(*parent, problem.what());
  }
}

template <typename Convert>
auto RowReader::checked(ColumnId id, Convert convert) {
  for (;;) {
    try {
      return convert();
    } catch (const AmbiguousValue& problem) {
      const bool is_date = dynamic_cast<const AmbiguousDate*>(&problem) != nullptr;
      const FieldType type = is_date ? FieldType::time : integer;
      if (!reopen_ || !surveyed_.insert(type).second) refuse(id, problem.what());
      survey_spelling(*reopen_(), type, spelling_);
    } catch (const BadValue& problem) {
      refuse(id, problem.what());
    }
  }
}

int64_t RowReader::converted_number(ColumnId id) {
  const std::string_view tidy = tidy_text(id);
  if (tidy.empty() && !may_have(id)) return kNoNumber;
  const Cell found = tidy.empty() ? cell(id) : Cell::of(tidy);
  if (found.is_null()) return kNoNumber;
  return checked(id, [&]() -> int64_t {
    if (columns_[id].type == FieldType::time) return to_time(found, spelling_, &hours_);
    if (columns_[id].type == boolean) return to_boolean(found) ? 1 : 0;
    const int64_t value = to_integer(found, spelling_);
    if (value < 0) throw BadValue("is negative");
    if (value > rules_[id].most) throw BadValue("is above the limit of {}", rules_[id].most);
    return value;
  });
}

RowReader::Conversion& RowReader::conversion_of(ColumnId id, std::string_view written) {
  constexpr size_t kLongestRecurring = 1024;
  if (conversions_[id].empty()) conversions_[id].resize(kConversionsKept);
  const bool may_recur = !written.empty() && written.size() <= kLongestRecurring;
  return conversions_[id][may_recur ? ankerl::unordered_dense::hash<std::string_view>()(written) %
                                          kConversionsKept
                                    : 0];
}

std::string_view RowReader::converted_text(ColumnId id) {
  const store::Column* chunk = block_->columns[id].chunk;
  if (chunk != nullptr && chunk->type() == store::ColumnType::list) {
    Conversion& kept = conversion_of(id, {});
    kept = {{}, checked(id, [&] { return pack_flat_capacity_seconds(*chunk, row_); })};
    return kept.converted;
  }
  const std::string_view tidy = tidy_text(id);
  if (tidy.empty() && !may_have(id)) return {};
  const Cell found = tidy.empty() ? cell(id) : Cell::of(tidy);
  if (found.is_null()) return {};
  if (found.kind == Cell::Kind::text && columns_[id].type == FieldType::text &&
      !rules_[id].numeric_id) {
    const bool may_be_number = spelling_.separator != 0 && found.text.front() <= '9';
    if (may_be_number) checked(id, [&] { refuse_rounded(found.text); });
    return found.text;
  }
  Conversion& kept = conversion_of(id, found.text);
  if (found.text.empty() || found.text != kept.written) {
    kept.converted = checked(id, [&] { return convert_text(id, found); });
    kept.written = found.text;
  }
  return kept.converted;
}

std::string RowReader::convert_text(ColumnId id, const Cell& cell) {
  const KnownColumn& column = columns_[id];
  if (column.is_nested()) return nested_[id].convert(cell, column, spelling_);
  if (rules_[id].numeric_id) return to_numeric_id(cell, spelling_);
  std::string digits;
  const std::string_view written = trim(to_plain_text(cell, digits));
  if (column.type == reservation_id) return canonical_reservation(written);
  return column.type == keyword ? to_keyword(written) : std::string(written);
}

Value RowReader::value(ColumnId id) {
  const FieldType type = columns_[id].type;
  if (type != integer && type != boolean && type != FieldType::time) return text_or_null(text(id));
  const auto found = number(id);
  if (!found) return {};
  if (type == boolean) return *found != 0;
  return type == integer ? Value(*found) : Value(Time{*found});
}

bool RowReader::is_filler() {
  for (ColumnId id = 0; id < columns_.size(); ++id) {
    if (!has(id)) continue;
    const Cell found = block_->columns[id].at(row_);
    if (found.is_null()) continue;
    if (found.kind != Cell::Kind::text) return false;
    std::string_view written = trim(found.text);
    if (written.starts_with("\ufeff")) written.remove_prefix(3);
    if (written.empty()) continue;
    // Most rows are told from a header without looking a name up.
    const std::string_view path = columns_[id].path;
    if (written.size() > path.size() || (written[0] | ' ') != path[0]) return false;
    if (find_column(written) != id) return false;
  }
  return true;
}

std::string RowReader::place() const {
  return number_ == 0 ? file_name_ : fmt::format("{}, row {}", file_name_, number_);
}

void RowReader::refuse(ColumnId id, std::string_view problem) {
  const std::string written = shortened(cell_as_written(cell(id)));
  throw Error("{}, column {}: {} {}", place(), columns_[id].path,
              written.empty() ? "the value" : "'" + written + "'", problem);
}

void RowReader::refuse_missing(std::string_view path, std::string_view remedy) const {
  throw Error("{}, column {}: the value is missing{}", place(), path, remedy);
}

}  // namespace slotwise::ingest
