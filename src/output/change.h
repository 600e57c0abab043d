#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/capacity.h"

namespace slotwise::output {

struct Resize {
  Pool pool;
  std::string name;
  ReservationSettings from;
  ReservationSettings to;

  // Lower steps are applied first. Sizes together may not pass the regional quota, so those that
  // grow come last. Cuts are rationed while baselines exceed commitments, so they precede raises.
  int step() const;
};

struct Purchase {
  Pool pool;
  std::string id;
  std::string plan;
  int64_t slot_count = 0;
  bool replaces = false;  // the part that is worth keeping of a commitment that lapses
};

// A commitment that would renew with more slots than are worth keeping. DDL cannot split it, so it
// lapses whole, and a Purchase at the same price replaces the rest.
struct Lapse {
  Pool pool;
  std::string id;
  int64_t slot_count = 0;
  int64_t slots_to_keep = 0;
  Second deadline = 0;

  std::string advice() const;
};

// Slots of a FLEX or MONTHLY commitment to give up. They cannot be bought again.
struct Cancellation {
  Pool pool;
  std::string id;
  int64_t slot_count = 0;
  int64_t slots_to_keep = 0;

  std::string advice() const;
};

// The whole new value of the project option, which has no way to add one name.
struct FluidList {
  std::string admin_project;
  std::string location;
  std::vector<std::string> names;
  bool old_list_known = false;
};

// What a person would apply to BigQuery.
struct Change {
  std::vector<std::string> remarks;  // for a comment at the top
  std::vector<Lapse> lapses;
  Second not_before = 0;  // if set, the rest waits until then, for commitments to end
  std::vector<Purchase> purchases;
  std::vector<Resize> resizes;
  std::vector<FluidList> fluid_lists;
  std::vector<Cancellation> cancellations;
};

std::string to_ddl(const Change& change);
std::string to_terraform(const Change& change);

// Each line of `text` after `marker`, with control characters spelled out.
std::string commented(std::string_view marker, std::string_view text);

}  // namespace slotwise::output
