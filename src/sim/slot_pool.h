#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "model/capacity.h"
#include "sim/autoscaler.h"
#include "sim/fair_share.h"

namespace slotwise::sim {

// A reservation's settings, with the one that BigQuery keeps as a project option.
struct Reservation {
  ReservationSettings settings;
  bool fluid = false;
  bool exists = true;  // if not, it has no part in the pool and its work never waits

  bool operator==(const Reservation&) const = default;
};

// What a reservation's settings come to, in slots.
struct Limits {
  static constexpr int64_t kNoCap = std::numeric_limits<int32_t>::max();

  int64_t baseline = 0;
  int64_t autoscale = 0;
  int64_t cap = kNoCap;  // on baseline, idle and autoscaled slots together
  bool borrows = false;
  bool fluid = false;

  static Limits of(const Reservation& reservation);
  int64_t assured() const { return baseline + autoscale; }  // whatever the others do
  auto operator<=>(const Limits&) const = default;
};

struct PoolSettings {
  std::vector<Reservation> reservations;
  int64_t committed_slots = 0;  // those beyond all baselines are idle slots
  bool reservation_fairness = false;

  int64_t baseline_slots() const;
  bool has_borrower() const;
};

// One reservation in one second.
struct Claim {
  size_t reservation = 0;  // its place in PoolSettings
  int64_t wanted_ms = 0;
  int64_t projects = 1;  // with a running job
  // The results.
  int64_t served_ms = 0;  // from baseline, idle and autoscaled slots
  int64_t borrowed_ms = 0;
  int64_t autoscale_slots = 0;  // billed, whether used or not
};

// The slots of one pool, second by second: baseline first, then idle slots, then autoscaling.
class SlotPool {
 public:
  // May be called again when settings change. Each place keeps its autoscaler.
  void configure(const PoolSettings& settings);

  // A reservation may be left out while it wants nothing and has no autoscaled slots.
  void step(Second now, std::span<Claim> claims);

  const Limits& limits(size_t reservation) const { return members_[reservation].limits; }
  int64_t autoscale_slots(size_t reservation) const {
    return members_[reservation].autoscaler.level();
  }

 private:
  struct Member {
    Limits limits;
    uint32_t group = 0;  // the place of its group's first member; its own if it has no group
    int64_t group_baseline_ms = 0;
    Autoscaler autoscaler;
  };

  void ration_idle_slots(int64_t idle_ms, std::span<Claim> claims);
  void ration_by_group(int64_t idle_ms, std::span<Claim> claims);

  std::vector<Member> members_;
  int64_t lendable_ms_ = 0;  // when nothing runs
  bool reservation_fairness_ = false;
  bool has_groups_ = false;
  std::vector<Share> shares_;
  std::vector<Claim*> by_group_;
  FairScheduler scheduler_;
};

inline void SlotPool::step(Second now, std::span<Claim> claims) {
  int64_t idle_ms = lendable_ms_;
  int64_t asked_ms = 0;
  for (Claim& claim : claims) {
    const Limits& limits = members_[claim.reservation].limits;
    const int64_t wanted_ms = std::min(claim.wanted_ms, limits.cap * kMsPerSlot);
    claim.served_ms = std::min(wanted_ms, limits.baseline * kMsPerSlot);
    claim.borrowed_ms = limits.borrows ? wanted_ms - claim.served_ms : 0;
    idle_ms -= claim.served_ms;
    asked_ms += claim.borrowed_ms;
  }
  if (asked_ms > idle_ms) ration_idle_slots(idle_ms, claims);
  for (Claim& claim : claims) {
    Member& member = members_[claim.reservation];
    const Limits& limits = member.limits;
    claim.served_ms += claim.borrowed_ms;
    const int64_t unmet_ms = std::min(claim.wanted_ms, limits.cap * kMsPerSlot) - claim.served_ms;
    claim.autoscale_slots = member.autoscaler.step(now, unmet_ms, limits.autoscale, limits.fluid);
    claim.served_ms += std::min(unmet_ms, claim.autoscale_slots * kMsPerSlot);
  }
}

}  // namespace slotwise::sim
