#pragma once

#include <map>
#include <memory>
#include <set>

#include "base/window_set.h"
#include "store/appender.h"
#include "store/new_minutes.h"
#include "store/writer.h"

namespace slotwise::store {

// The part of Writer that takes the rows of the seven capacity views.
class CapacityWriter {
 public:
  CapacityWriter(Connection& connection, Micros now, WriteSummary& summary);

  void add_row(ViewId id, std::string_view location, const Row& row);
  void add_snapshot(ViewId id, std::string_view location, std::string_view admin_project);
  void pause();  // leaves the connection to the caller, until the next row
  void finish();

 private:
  // Rows that may meet others wait in a temporary table.
  struct Staged {
    std::unique_ptr<Appender> appender;
    int64_t rows = 0;
    Window window{kForever, 0};
  };

  Staged& staged(const View& view);
  void stage(const View& view, std::string_view location, const Row& row);
  bool add_if_new_minute(std::string_view location, const Row& row, Second time);
  void merge_history(const View& view, Staged& staged);
  void merge_snapshot(const Source& snapshot);

  Connection& connection_;
  Micros now_;
  WriteSummary& summary_;
  std::map<ViewId, Staged> staged_;
  std::set<Source> snapshots_;
  std::optional<NewMinutes> new_minutes_;
  WindowSet changed_days_;  // of the capacity timeline
};

}  // namespace slotwise::store
