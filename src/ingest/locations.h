#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ingest/formats.h"
#include "ingest/row_reader.h"
#include "model/reservation_id.h"
#include "store/key_numbers.h"

namespace slotwise::ingest {

bool is_location(std::string_view canonical);

// Reads the location that a row itself tells.
class LocationColumns {
 public:
  // Canonical; empty if the row does not tell. It lasts until the next call.
  const std::string& read(RowReader& row) { return read(row, row.text(reservation_id_)); }
  const std::string& read(RowReader& row, std::string_view reservation_id) {
    if (is_reserved(reservation_id)) {
      if (const std::string& location = of_reservation(reservation_id); !location.empty())
        return location;
    }
    return read_other(row);
  }

  bool has_other_columns(const RowReader& row) const { return row.has(location_) || row.has(ddl_); }

 private:
  const std::string& of_reservation(std::string_view reservation_id);
  const std::string& read_other(RowReader& row);

  ColumnId reservation_id_ = column_id("reservation_id");
  ColumnId location_ = column_id("location");
  ColumnId ddl_ = column_id("ddl");
  store::KeyNumbers reservations_;
  std::vector<std::string> of_reservations_;
  std::string other_;
};

// Decides where the rows that tell no location belong. It takes the first location that the files
// tell, so that nothing is read twice, and refuses afterwards if they told several.
class LocationFallback {
 public:
  LocationFallback(std::string option, std::span<const InputFile> files, SourceOpener& opener,
                   std::vector<std::string> stored)
      : option_(std::move(option)), files_(files), opener_(opener), stored_(std::move(stored)) {}

  void add_told(const InputFile& file, const std::string& location);
  std::string choose(const InputFile& file);
  void check(std::vector<std::string>& notes) const;  // after the last file

 private:
  const std::set<std::string>& told_by(const InputFile& file);

  std::string option_;
  std::span<const InputFile> files_;
  SourceOpener& opener_;
  std::vector<std::string> stored_;
  std::map<const InputFile*, std::set<std::string>> told_;
  std::vector<const InputFile*> guessed_;
};

}  // namespace slotwise::ingest
