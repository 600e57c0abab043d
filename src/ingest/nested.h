#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ingest/cell.h"
#include "ingest/columns.h"
#include "ingest/scalars.h"
#include "store/result.h"

namespace slotwise::ingest {

// The members of per_second_details, in the order of CapacitySecond.
constexpr std::string_view kCapacitySecondMembers[] = {
    "start_time",         "autoscale_current_slots", "autoscale_max_slots", "slots_assigned",
    "slots_max_assigned", "borrowed_slots",          "lent_slots"};

// Reads arrays and structs: JSON values, or text that holds JSON or Python's repr. A result lasts
// until the next call. Throws BadValue.
class NestedReader {
 public:
  NestedReader();
  NestedReader(NestedReader&&) noexcept;
  ~NestedReader();

  // The member `name` of a cell of the column `holder`.
  Cell member(const Cell& cell, const KnownColumn& holder, std::string_view name);
  // The text that FieldType describes for the column.
  std::string convert(const Cell& cell, const KnownColumn& column, Spelling& spelling);

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

// Packs a list of integers that holds kCapacitySecondMembers for one second after another.
std::string pack_flat_capacity_seconds(const store::Column& lists, size_t row);

// An array or an object stays in `element`, which must outlive the cell, as must `digits`.
Cell json_cell(const simdjson::dom::element& element, std::string& digits);
// For messages.
std::string cell_as_written(const Cell& cell);

}  // namespace slotwise::ingest
