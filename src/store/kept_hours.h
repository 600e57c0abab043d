#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/window_set.h"
#include "model/sums.h"
#include "store/store.h"

namespace slotwise::store {

constexpr std::string_view kSealed = "sealed";
constexpr std::string_view kSummary = "summary";

// A row of kept_hours, without its window.
struct Keeping {
  std::string location;
  std::string kind;
  std::string label_keys;

  auto operator<=>(const Keeping&) const = default;
};

// The hours whose sums are the only copy.
struct KeptHours {
  std::map<Keeping, WindowSet> windows;

  WindowSet in(std::string_view location = {}) const;  // in any, if it is empty
  WindowSet summarized(std::string_view location) const;
};

KeptHours read_kept_hours(Connection& connection);
const KeptHours& kept_hours(Reader& reader);
void write_kept_hours(Connection& connection, const KeptHours& kept);

// SQL that creates a sum's kept table and its view.
std::string sum_schema(const Sum& sum);
// SQL for a sum's rows from the facts alone, outside the hours already kept.
std::string facts_of(const Sum& sum);
// SQL that tests a sum's time column.
std::string time_in(const Sum& sum, Window window);

}  // namespace slotwise::store
