#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/selection.h"
#include "cost/money.h"
#include "cost/prices.h"

namespace slotwise::cost {

// The kinds of the bill.
constexpr std::string_view kCommitment = "commitment";
constexpr std::string_view kBaseline = "baseline";
constexpr std::string_view kAutoscale = "autoscale";
constexpr std::string_view kOnDemand = "on_demand";
constexpr std::array kKinds{kCommitment, kBaseline, kAutoscale, kOnDemand};

// The causes of the capacity bill.
constexpr std::string_view kUsed = "used";
constexpr std::string_view kIdleCommitment = "idle_commitment";
constexpr std::string_view kIdleBaseline = "idle_baseline";
constexpr std::string_view kRounding = "autoscale_rounding";
constexpr std::string_view kHold = "autoscale_hold";
constexpr std::array kCauses{kUsed, kIdleCommitment, kIdleBaseline, kRounding, kHold};
constexpr std::string_view kUnmeasured = "unmeasured";  // held while its jobs were not all read

// Stands for a reservation ID on commitments that no baseline takes up.
constexpr std::string_view kUnassigned = "(unassigned)";
constexpr std::string_view kSpendPlan = "SPEND_BASED";  // the unspent fee of such a commitment

struct Amount {
  double slot_seconds = 0;
  Money cost;
  double bytes_billed = 0;

  static Amount of(double slot_seconds, Money rate) { return {slot_seconds, rate * slot_seconds}; }

  Amount& operator+=(const Amount& other);
  Amount operator*(double share) const;
  bool is_zero() const { return slot_seconds == 0 && bytes_billed == 0 && cost.is_zero(); }
};

struct Line {
  size_t bucket = 0;
  std::string_view item;       // a kind or a cause
  Pool pool;                   // on demand, only its location
  std::string reservation_id;  // empty on demand
  std::string plan;            // of a commitment

  auto operator<=>(const Line&) const = default;
};

// Amounts of money with what a reader must know about them.
struct Ledger {
  std::map<Line, Amount> lines;  // none is zero
  std::vector<std::string> notes;
  bool at_least = false;  // something was charged that the store cannot tell

  void add(Line line, const Amount& amount);
  void add_shortfall(std::string_view reason);  // says why the total is only "at least"
  Money total() const;
};

// The part of the selection's window that has passed: nothing is charged beyond the clock.
analysis::Selection until_now(const analysis::Selection& selection);

// Whether the location, edition and reservation filters let a line of capacity through.
bool is_selected(const analysis::Selection& selection, const Line& line);

// The slot time of each reservation in the selection. On-demand is the empty ID.
using SlotMsByReservation = std::map<std::string, int64_t, std::less<>>;
SlotMsByReservation use_by_reservation(const analysis::Selection& selection);

// Keeps the selected lines of capacity. Under a filter on jobs, that is their share of each
// reservation, by slot time over the whole window.
void keep_selected(const analysis::Selection& selection, Ledger& ledger);

// An answer with the window, the ledger's notes and its `total` section.
Answer ledger_answer(const analysis::Selection& selection, const Prices& prices,
                     const Ledger& ledger, std::vector<std::string> columns);

}  // namespace slotwise::cost
