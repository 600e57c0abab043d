#pragma once

#include <map>
#include <set>
#include <string>

#include "cost/occupancy.h"

namespace slotwise::cost {

// What borrowing moves to a reservation; for a lender it is negative.
struct Borrowing {
  Money at_lenders_rate;
  Money as_used;  // what the same slots add to the cause `used`, which fills commitments first

  void add(const Borrowing& other, double share) {
    at_lenders_rate += other.at_lenders_rate * share;
    as_used += other.as_used * share;
  }
};

// The capacity bill by cause, whatever the filters. A slot stays with the reservation that holds
// it, and counts as used whoever uses it.
struct Waste {
  Ledger ledger;  // its notes are on the selection
  std::map<std::pair<std::string, Pool>, Borrowing> borrowing;
  std::set<std::string, std::less<>> partly_read;  // reservations whose waste is unknown
  HeldCapacity held;
  MeasuredCapacity measured;
};

// The buckets fill the selection's window, which has been through until_now().
Waste read_waste(const analysis::Selection& selection, const Prices& prices,
                 const analysis::Buckets& buckets);

inline bool is_waste(std::string_view cause) { return cause != kUsed && cause != kUnmeasured; }

}  // namespace slotwise::cost
