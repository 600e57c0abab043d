#include "sim/slot_pool.h"

#include <algorithm>

namespace slotwise::sim {

Limits Limits::of(const Reservation& reservation) {
  if (!reservation.exists) return {.autoscale = kNoCap, .fluid = true};
  const ReservationSettings& settings = reservation.settings;
  const bool capped = settings.max_slots > 0 && !settings.scaling_mode.empty();
  return {.baseline = settings.slot_capacity,
          .autoscale = settings.most_autoscaled_slots(),
          .cap = capped ? std::max(settings.max_slots, settings.slot_capacity) : kNoCap,
          .borrows = settings.borrows() && settings.scaling_mode != "AUTOSCALE_ONLY",
          .fluid = reservation.fluid};
}

int64_t PoolSettings::baseline_slots() const {
  int64_t slots = 0;
  for (const Reservation& reservation : reservations) slots += reservation.settings.slot_capacity;
  return slots;
}

bool PoolSettings::has_borrower() const {
  return std::ranges::any_of(reservations,
                             [](const Reservation& one) { return Limits::of(one).borrows; });
}

void SlotPool::configure(const PoolSettings& settings) {
  const std::vector<Reservation>& all = settings.reservations;
  members_.resize(all.size());
  lendable_ms_ = std::max(settings.baseline_slots(), settings.committed_slots) * kMsPerSlot;
  reservation_fairness_ = settings.reservation_fairness;
  has_groups_ = false;
  for (size_t place = 0; place < all.size(); ++place) {
    const std::string& group = all[place].settings.group;
    const auto in_group = [&](const Reservation& other) { return other.settings.group == group; };
    Member& member = members_[place];
    member.limits = Limits::of(all[place]);
    member.group = group.empty() ? place : std::ranges::find_if(all, in_group) - all.begin();
    member.group_baseline_ms = 0;
    members_[member.group].group_baseline_ms += member.limits.baseline * kMsPerSlot;
    has_groups_ |= !group.empty();
  }
}

// On entry each claim's borrowed_ms is what it asks for.
void SlotPool::ration_idle_slots(int64_t idle_ms, std::span<Claim> claims) {
  if (idle_ms == 0) {
    for (Claim& claim : claims) claim.borrowed_ms = 0;
    return;
  }
  if (has_groups_ && reservation_fairness_) return ration_by_group(idle_ms, claims);
  shares_.resize(claims.size());
  for (size_t i = 0; i < claims.size(); ++i) {
    shares_[i].wanted = claims[i].borrowed_ms;
    shares_[i].weight = reservation_fairness_ ? 1 : std::max<int64_t>(1, claims[i].projects);
  }
  share_fairly(idle_ms, shares_);
  for (size_t i = 0; i < claims.size(); ++i) claims[i].borrowed_ms = shares_[i].granted;
}

// A group's own idle slots go to its members first. The rest is shared by group, then by member.
void SlotPool::ration_by_group(int64_t idle_ms, std::span<Claim> claims) {
  const auto group_of = [&](const Claim* claim) { return members_[claim->reservation].group; };
  by_group_.clear();
  for (Claim& claim : claims) by_group_.push_back(&claim);
  std::ranges::sort(by_group_, {}, [&](Claim* claim) { return std::pair(group_of(claim), claim); });
  shares_.clear();
  for (const Claim* claim : by_group_) shares_.push_back({group_of(claim), claim->borrowed_ms});

  for (size_t first = 0, last = 0; first < shares_.size(); first = last) {
    int64_t own_idle_ms = members_[shares_[first].group].group_baseline_ms;
    for (; last < shares_.size() && shares_[last].group == shares_[first].group; ++last) {
      own_idle_ms -= by_group_[last]->served_ms;
    }
    share_fairly(own_idle_ms, std::span(shares_).subspan(first, last - first));
  }
  for (size_t i = 0; i < shares_.size(); ++i) {
    by_group_[i]->borrowed_ms = shares_[i].granted;
    shares_[i].wanted -= shares_[i].granted;
    idle_ms -= shares_[i].granted;
  }
  scheduler_.share(idle_ms, shares_);
  for (size_t i = 0; i < shares_.size(); ++i) by_group_[i]->borrowed_ms += shares_[i].granted;
}

}  // namespace slotwise::sim
