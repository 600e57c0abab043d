#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/request.h"
#include "sim/slot_pool.h"
#include "store/store.h"

namespace slotwise::planner {

// Values as the user wrote them, by the name of a reservation or commitment and then by option.
using Overrides = std::map<std::string, std::map<std::string, std::string>>;

// What to change before a replay: the file of --scenario, with each --set laid over it.
struct Scenario {
  Overrides reservations;
  Overrides new_reservations;
  Overrides commitments;                     // an ID that starts with "new" is a purchase
  std::map<std::string, std::string> moves;  // from a project to a reservation, or to "none"
  double load = 1;

  static Scenario of(const Options& options);  // throws UsageError
  bool changes_more_than_reservations() const;
  bool empty() const { return reservations.empty() && !changes_more_than_reservations(); }
};

// The full ID of a reservation that the store knows of. Throws UsageError for any other name.
std::string known_reservation(store::Reader& reader, std::string_view name);

// Throws UsageError for an unknown option or a value of the wrong kind. `name` is for the error.
void set_options(sim::Reservation& reservation, std::string_view name,
                 const std::map<std::string, std::string>& options);
int64_t parse_slots(std::string_view name, std::string_view option, std::string_view value);

}  // namespace slotwise::planner
