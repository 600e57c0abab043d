#include "cost/shares.h"

#include <algorithm>

#include "analysis/use.h"
#include "base/error.h"
#include "cost/caveats.h"
#include "cost/on_demand.h"
#include "model/reservation_id.h"

namespace slotwise::cost {

void CostParts::add(const CostParts& other, double share) {
  use += other.use * share;
  waste += other.waste * share;
  unmeasured += other.unmeasured * share;
  on_demand += other.on_demand * share;
}

void Share::add(const Share& other) {
  cost.add(other.cost);
  slot_ms += other.slot_ms;
  bytes_billed += other.bytes_billed;
  unrecorded |= other.unrecorded;
}

Sharing::Sharing(const analysis::Selection& selection, const Prices& prices)
    : selection_(selection), prices_(prices), all_use_(use_by_reservation(selection.unfiltered())) {
  const Waste waste = read_waste(selection, prices, analysis::Buckets::whole(selection.window));
  for (const auto& [line, amount] : waste.ledger.lines) {
    CostParts cost;
    (line.item == kUsed    ? cost.use
     : is_waste(line.item) ? cost.waste
                           : cost.unmeasured) = amount.cost;
    add_cost(line, cost);
  }
  for (const auto& [holder, borrowing] : waste.borrowing) {
    add_cost({.pool = holder.second, .reservation_id = holder.first},
             {borrowing.as_used, borrowing.at_lenders_rate - borrowing.as_used});
  }
  caveats_ = {.notes = waste.ledger.notes, .at_least = waste.ledger.at_least};
  add_unread_jobs_caveat(selection, !waste.partly_read.empty(), caveats_);
  if (!waste.partly_read.empty()) {
    caveats_.notes.emplace_back(
        "Shares may be too high: the projects that were read also carry the cost of those that "
        "were not.");
  }
}

void Sharing::add_cost(const Line& line, const CostParts& cost) {
  if (all_use_.contains(line.reservation_id)) {
    by_reservation_[line.reservation_id].add(cost);
  } else if (!selection_.filters_jobs() && is_selected(selection_, line)) {
    idle_.add(cost);
  }
}

Sharing::Shares Sharing::by(const std::vector<analysis::Dimension>& dimensions) const {
  if (std::ranges::contains(dimensions, "reason", &analysis::Dimension::name)) {
    throw UsageError("--by: cost is not shared by reason");
  }
  const auto whole = analysis::Buckets::whole(selection_.window);
  std::vector<analysis::Dimension> with_reservation = dimensions;
  with_reservation.push_back(selection_.dimension("reservation"));
  analysis::Use use = analysis::read_use(selection_, with_reservation, whole);

  std::map<std::vector<std::string>, Share> groups;
  for (analysis::UseGroup& group : use.groups) {
    const std::string reservation_id = std::move(group.key.back());
    group.key.pop_back();
    if (!is_reserved(reservation_id)) continue;
    Share& share = groups[std::move(group.key)];
    share.slot_ms += group.slot_ms;
    share.unrecorded |= !has_capacity_record(selection_, reservation_id);
    if (const auto cost = by_reservation_.find(reservation_id); cost != by_reservation_.end()) {
      share.cost.add(cost->second, share_of(group.slot_ms, all_use_.at(reservation_id)));
    }
  }
  const OnDemand on_demand = read_on_demand(selection_, prices_, dimensions, whole);
  for (const OnDemandCharge& charge : on_demand.charges) {
    if (charge.amount.is_zero()) continue;
    groups[charge.key].add(
        {.cost = {.on_demand = charge.amount.cost}, .bytes_billed = charge.amount.bytes_billed});
  }

  Shares shares{.idle = idle_, .summary = caveats_};
  on_demand.add_notes(shares.summary);
  use.add_note(shares.summary.notes);
  Money total = idle_.total();
  for (auto& [key, share] : groups) {
    share.key = key;
    total += share.cost.total();
    shares.groups.push_back(std::move(share));
  }
  shares.summary.add({}, {.cost = total});
  sort_by_cost(shares.groups);
  return shares;
}

void sort_by_cost(std::vector<Share>& groups) {
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Share& share) { return share.cost.total().known; });
}

void keep_first(std::vector<Share>& groups, size_t count) {
  if (groups.size() <= count) return;
  for (size_t index = count + 1; index < groups.size(); ++index) groups[count].add(groups[index]);
  groups.resize(count + 1);
  std::ranges::fill(groups.back().key, analysis::kOther);
}

}  // namespace slotwise::cost
