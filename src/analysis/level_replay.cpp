#include "analysis/level_replay.h"

#include <algorithm>

#include "store/hour_sum.h"

namespace slotwise::analysis {

void LevelReplay::Member::add(std::span<const store::DemandSecond> seconds) {
  const bool is_first = demand.empty();
  demand.insert(demand.end(), seconds.begin(), seconds.end());
  if (is_first) return;
  // Its jobs ran in two locations.
  store::HourSum sum;
  for (const store::DemandSecond& second : demand) sum.at(second.second).slot_ms += second.slot_ms;
  demand.clear();
  sum.drain([&](const store::DemandSecond& second) { demand.push_back(second); });
}

std::span<const store::DemandSecond> LevelReplay::Member::demand_in(Window window) const {
  const auto from = [&](Second time) {
    return std::ranges::lower_bound(demand, time, {}, &store::DemandSecond::second);
  };
  return {from(window.from), from(window.to)};
}

inline bool LevelReplay::Member::passes_baseline(const store::DemandSecond& second) const {
  return second.slot_ms > limits.baseline * sim::kMsPerSlot;
}

inline void LevelReplay::Member::step(Second now, int64_t unmet_ms) {
  const int64_t before = autoscaler.level();
  const int64_t level = autoscaler.step(now, unmet_ms, limits.autoscale, limits.fluid);
  next = now + 1;
  if (level == 0) return;
  if (level != before) levels.push_back({{now, next}, static_cast<double>(level)});
  levels.back().window.to = next;
}

inline void LevelReplay::Member::rest_until(Second time) {
  while (next < time && autoscaler.level() > 0) step(next, 0);
}

inline void LevelReplay::Member::want(Second now, int64_t slot_ms, int64_t borrowed_ms) {
  const int64_t unmet_ms = std::min(slot_ms, limits.cap * sim::kMsPerSlot) -
                           limits.baseline * sim::kMsPerSlot - borrowed_ms;
  if (unmet_ms <= 0) return;
  rest_until(now);
  step(now, unmet_ms);
}

LevelReplay::LevelReplay(const PoolHistory& history)
    : history_(history), members_(history.reservations.size()) {
  enter_stretch();
}

void LevelReplay::add(const store::DemandHour& demand) {
  const auto id_of = [](const ReservationHistory* member) { return std::string_view(member->id); };
  const auto& reservations = history_.reservations;
  const auto found = std::ranges::lower_bound(reservations, demand.reservation_id, {}, id_of);
  if (found == reservations.end() || id_of(*found) != demand.reservation_id) return;
  if (demand.hour != hour_) replay_until(demand.hour);
  hour_ = demand.hour;
  members_[found - reservations.begin()].add(demand.seconds);
}

std::vector<std::vector<AutoscaleSpan>> LevelReplay::finish() && {
  replay_until(kForever);
  std::vector<std::vector<AutoscaleSpan>> levels;
  levels.reserve(members_.size());
  for (Member& member : members_) levels.push_back(std::move(member.levels));
  return levels;
}

void LevelReplay::enter_stretch() {
  const sim::PoolSettings& settings = *history_.stretches[stretch_].settings;
  pool_.configure(settings);
  for (size_t place = 0; place < members_.size(); ++place) {
    members_[place].limits = pool_.limits(place);
  }
}

// Replays the hour that is held, and the idle time after it.
void LevelReplay::replay_until(Second end) {
  while (true) {
    const sim::Stretch& stretch = history_.stretches[stretch_];
    for (Member& member : members_) {
      if (member.limits.borrows) continue;
      for (const store::DemandSecond& second : member.demand_in(stretch.window)) {
        member.want(second.second, second.slot_ms, 0);
      }
    }
    if (stretch.settings->has_borrower()) {
      replay_borrowers(stretch.window.clip({hour_, hour_ + kHour}));
    }
    if (stretch.window.to > end) break;
    for (Member& member : members_) member.rest_until(stretch.window.to);
    if (stretch_ + 1 == history_.stretches.size()) break;
    ++stretch_;
    enter_stretch();
  }
  for (Member& member : members_) member.demand.clear();
}

// The pool decides who gets idle slots, in the seconds in which someone asks for them.
void LevelReplay::replay_borrowers(Window window) {
  if (window.empty()) return;
  claims_.resize(kHour);
  for (const bool asking : {true, false}) {
    for (size_t place = 0; place < members_.size(); ++place) {
      const Member& member = members_[place];
      for (const store::DemandSecond& second : member.demand_in(window)) {
        if (asking != (member.limits.borrows && member.passes_baseline(second))) continue;
        std::vector<sim::Claim>& claims = claims_[second.second - hour_];
        if (asking || !claims.empty()) claims.push_back({place, second.slot_ms});
      }
    }
  }
  for (Second now = window.from; now < window.to; ++now) {
    std::vector<sim::Claim>& claims = claims_[now - hour_];
    if (claims.empty()) continue;
    pool_.step(now, claims);
    for (const sim::Claim& claim : claims) {
      Member& member = members_[claim.reservation];
      if (member.limits.borrows) member.want(now, claim.wanted_ms, claim.borrowed_ms);
    }
    claims.clear();
  }
}

}  // namespace slotwise::analysis
