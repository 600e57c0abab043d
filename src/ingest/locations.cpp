#include "ingest/locations.h"

#include "base/text.h"

namespace slotwise::ingest {
namespace {

// CREATE RESERVATION `admin.region-us.etl` …
std::string_view location_in_ddl(std::string_view ddl) {
  const size_t start = ddl.find(".region-");
  if (start == std::string_view::npos) return {};
  ddl.remove_prefix(start + 1);
  return ddl.substr(0, ddl.find_first_of(".`"));
}

[[noreturn]] void refuse_unlocated(const InputFile& file, std::string_view reason) {
  throw Error(
      "{} has rows that do not tell their location, and {}. Give --location, such as --location "
      "US, and import each location's files by themselves",
      file.name, reason);
}

}  // namespace

bool is_location(std::string_view canonical) {
  if (canonical == "US" || canonical == "EU") return true;
  return canonical.contains('-') &&
         canonical.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == canonical.npos;
}

const std::string& LocationColumns::of_reservation(std::string_view reservation_id) {
  const size_t number = reservations_.number({&reservation_id, 1});
  if (number == of_reservations_.size()) {
    const auto id = ReservationId::parse(reservation_id);
    of_reservations_.push_back(id ? id->location : "");
  }
  return of_reservations_[number];
}

const std::string& LocationColumns::read_other(RowReader& row) {
  if (!has_other_columns(row)) return other_ = "";
  other_ = canonical_location(row.text(location_));
  if (other_.empty() && row.has(ddl_)) other_ = canonical_location(location_in_ddl(row.text(ddl_)));
  // A column of that name may also be error_result.location, which is a place in a query.
  if (!other_.empty() && !is_location(other_)) other_.clear();
  return other_;
}

void LocationFallback::add_told(const InputFile& file, const std::string& location) {
  told_[&file].insert(location);
}

// A file that has told nothing yet is read as far as its first location.
const std::set<std::string>& LocationFallback::told_by(const InputFile& file) {
  const auto [entry, is_new] = told_.try_emplace(&file);
  std::set<std::string>& told = entry->second;
  const auto source = is_new ? opener_.open(file) : nullptr;
  if (!source) return told;
  RowReader reader(file.name, source->dialect());
  LocationColumns columns;
  int64_t number = 0;
  while (const Block* block = source->next()) {
    for (size_t row = 0; row < block->rows; ++row) {
      number = block->number_of(row, number);
      reader.move_to(*block, row, number);
      if (const std::string& location = columns.read(reader); !location.empty()) {
        told.insert(location);
        return told;
      }
    }
  }
  return told;
}

std::string LocationFallback::choose(const InputFile& file) {
  if (!option_.empty()) return option_;
  guessed_.push_back(&file);
  if (const auto& own = told_by(file); !own.empty()) return *own.begin();
  for (const InputFile& other : files_) {
    if (const auto& told = told_by(other); !told.empty()) return *told.begin();
  }
  if (stored_.size() == 1) return stored_.front();
  refuse_unlocated(
      file, stored_.empty() ? "nothing else does" : "the store has several: " + name_some(stored_));
}

void LocationFallback::check(std::vector<std::string>& notes) const {
  std::set<std::string> all;
  for (const auto& [file, told] : told_) all.insert(told.begin(), told.end());
  for (const InputFile* file : guessed_) {
    const std::set<std::string>& own = told_.at(file);
    const std::set<std::string>& possible = own.empty() ? all : own;
    if (possible.size() > 1) refuse_unlocated(*file, "they may be in " + join(possible, " or "));
  }
  if (!guessed_.empty() && all.empty()) {
    notes.push_back(fmt::format(
        "The files tell no location, so they were taken to be from {}, the store's only one.",
        stored_.front()));
  }
  if (!option_.empty() && !all.empty() && !all.contains(option_)) {
    notes.push_back(fmt::format(
        "Rows that tell their own location are in {}; --location {} applies only to the others.",
        join(all, " and "), option_));
  }
}

}  // namespace slotwise::ingest
