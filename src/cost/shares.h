#pragma once

#include <map>
#include <string>
#include <vector>

#include "cost/waste.h"

namespace slotwise::cost {

constexpr std::string_view kIdle = "(idle)";

// A cost, by what it paid for.
struct CostParts {
  Money use;
  Money waste;
  Money unmeasured;
  Money on_demand;

  Money total() const { return use + waste + unmeasured + on_demand; }
  void add(const CostParts& other, double share = 1);
};

// What one group of jobs owes.
struct Share {
  std::vector<std::string> key;  // a text for each dimension; empty is null
  CostParts cost;
  int64_t slot_ms = 0;
  double bytes_billed = 0;
  bool unrecorded = false;  // some of its use was in a reservation whose capacity is not stored

  void add(const Share& other);
  bool is_known() const {
    return !cost.total().unpriced && !(unrecorded && cost.total().is_zero());
  }
};

// Shares each reservation's cost among its jobs, by slot time over the whole window. The filters
// then pick among the shares.
class Sharing {
 public:
  // The selection has been through until_now().
  Sharing(const analysis::Selection& selection, const Prices& prices);

  struct Shares {
    std::vector<Share> groups;  // dearest first
    CostParts idle;             // what no use can carry
    Ledger summary;             // the total as one line, with the notes
  };
  Shares by(const std::vector<analysis::Dimension>& dimensions) const;

 private:
  void add_cost(const Line& line, const CostParts& cost);

  analysis::Selection selection_;
  const Prices& prices_;
  SlotMsByReservation all_use_;
  std::map<std::string, CostParts, std::less<>> by_reservation_;
  CostParts idle_;
  Ledger caveats_;
};

void sort_by_cost(std::vector<Share>& groups);  // dearest first
// Keeps the first `count` groups and sums the rest as (other).
void keep_first(std::vector<Share>& groups, size_t count);

}  // namespace slotwise::cost
