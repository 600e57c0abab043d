#pragma once

#include <map>
#include <set>
#include <string>

#include "ingest/locations.h"
#include "ingest/row_reader.h"
#include "store/writer.h"

namespace slotwise::ingest {

// Where and when a file's rows lie.
class FileExtent {
 public:
  struct Place {
    std::string location;
    Window rows{kForever, 0};              // from the first row's second to just after the last's
    std::set<std::string> admin_projects;  // of a capacity view's rows

    void add(Second time) { rows = {std::min(rows.from, time), std::max(rows.to, time + 1)}; }
  };

  FileExtent(const InputFile& file, LocationFallback& fallback)
      : file_(file), fallback_(fallback) {}

  // `told` is empty for a row that tells no location.
  Place& place(const std::string& told) {
    if (told.empty()) {
      if (untold_ == nullptr) untold_ = &find(fallback_.choose(file_));
      return *untold_;
    }
    if (last_told_ == nullptr || last_told_->location != told) {
      last_told_ = &find(told);
      fallback_.add_told(file_, told);
    }
    return *last_told_;
  }

  const std::map<std::string, Place>& places() const { return places_; }

 private:
  Place& find(const std::string& location) {
    return places_.try_emplace(location, Place{location}).first->second;
  }

  const InputFile& file_;
  LocationFallback& fallback_;
  std::map<std::string, Place> places_;
  Place* last_told_ = nullptr;
  Place* untold_ = nullptr;
};

// What the rows of one file are written with.
struct FileTarget {
  const View& view;
  store::Writer& writer;
  FileExtent& extent;
  std::string_view project;  // for rows that have none
};

// Writes the rows of one kind of view.
class RowMapper {
 public:
  virtual ~RowMapper() = default;

  virtual void add(RowReader& row) = 0;
  // Judges the rows as a whole: gives a note, or throws Error if they are of no use.
  virtual std::optional<std::string> finish(const std::string& /*file_name*/, Dialect /*dialect*/) {
    return std::nullopt;
  }
};

}  // namespace slotwise::ingest
