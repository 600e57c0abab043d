#include "ingest/columns.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <vector>

#include "base/text.h"

namespace slotwise::ingest {
namespace {

// Without separators and case, `Job ID`, `jobId` and `job_id` are one name.
std::string letters_of(std::string_view name) {
  std::string letters = to_lower(trim(name));
  std::erase_if(letters, [](char letter) { return std::string_view("_. -").contains(letter); });
  return letters;
}

struct Catalogue {
  std::vector<KnownColumn> columns;
  std::map<std::string, ColumnId> by_letters;

  Catalogue() {
    for (const View& declared : all_views()) {
      for (const Field& field : declared.fields) {
        by_letters.emplace(letters_of(field.column()), add(field.path, field.type));
      }
    }
    add("location", FieldType::text);
    add("destination_table.project_id", FieldType::text);
    add("destination_table.dataset_id", FieldType::text);
    add("destination_table.table_id", FieldType::text);
    // BigQuery names a selected member of a struct by its last part.
    for (const auto* path :
         {"query_info.query_hashes.normalized_literals", "autoscale.current_slots"}) {
      const ColumnId id = by_letters.at(letters_of(path));
      by_letters.emplace(letters_of(columns[id].name()), id);
    }
    if (columns.size() > kMostColumns) throw std::logic_error("raise kMostColumns");
  }

  ColumnId add(std::string_view path, FieldType type, bool is_struct = false) {
    if (const auto found = by_letters.find(letters_of(path)); found != by_letters.end()) {
      return found->second;
    }
    std::optional<ColumnId> parent;
    if (const size_t dot = path.rfind('.'); dot != std::string_view::npos) {
      parent = add(path.substr(0, dot), FieldType::json, true);
    }
    columns.push_back({path, type, parent, is_struct});
    return by_letters[letters_of(path)] = columns.size() - 1;
  }
};

const Catalogue& catalogue() {
  static const Catalogue instance;
  return instance;
}

}  // namespace

bool KnownColumn::is_nested() const { return type >= FieldType::labels; }

std::span<const KnownColumn> known_columns() { return catalogue().columns; }

ColumnId column_id(std::string_view path) { return find_column(path).value(); }

std::string snake_case(std::string_view name) {
  std::string snake;
  char before = 0;
  for (const char letter : trim(name)) {
    const bool upper = letter >= 'A' && letter <= 'Z';
    if (upper && before >= 'a' && before <= 'z') snake += '_';
    if (letter == '.' || letter == ' ') {
      snake += '_';
    } else {
      snake += upper ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    before = letter;
  }
  return snake;
}

std::optional<ColumnId> find_column(std::string_view name) {
  const auto found = catalogue().by_letters.find(letters_of(name));
  if (found == catalogue().by_letters.end()) return std::nullopt;
  return found->second;
}

bool holds(const ColumnSet& columns, std::string_view path) {
  for (auto id = find_column(path); id; id = known_columns()[*id].parent) {
    if (columns[*id]) return true;
  }
  return false;
}

// Any telling column decides, so that a file that lacks a required one is told which.
const View* recognise_view(const ColumnSet& columns) {
  using enum ViewId;
  const auto any = [&](std::initializer_list<std::string_view> paths) {
    return std::ranges::any_of(paths, [&](auto path) { return holds(columns, path); });
  };
  const bool is_log = any({"change_timestamp", "action"});
  if (any({"period_slot_ms"}) || (any({"period_start"}) && any({"job_id"}))) {
    return &view(jobs_timeline);
  }
  if (any({"job_id", "total_slot_ms"})) {
    return &view(any({"job_creation_time"}) && !any({"creation_time"}) ? jobs_timeline : jobs);
  }
  if (any({"assignment_id", "assignee_id"}))
    return &view(is_log ? assignment_changes : assignments);
  if (any({"capacity_commitment_id", "slot_count"})) {
    return &view(is_log ? capacity_commitment_changes : capacity_commitments);
  }
  if (any({"period_start", "slots_assigned", "period_autoscale_slot_seconds"})) {
    return &view(reservations_timeline);
  }
  if (any({"reservation_name", "slot_capacity"})) {
    return &view(is_log ? reservation_changes : reservations);
  }
  return any({"creation_time"}) ? &view(jobs) : nullptr;
}

}  // namespace slotwise::ingest
