#include "sim/replay.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "sim/job_queue.h"

namespace slotwise::sim {
namespace {

constexpr Second kLongestOvertime = 30 * kDay;

class Replayer {
 public:
  Replayer(std::span<const Load* const> loads, std::span<const size_t> places, Replay kind)
      : kind_(kind), claims_(places.size()), claimants_(places.size()) {
    for (const size_t place : places) {
      members_.push_back(
          {place, &loads[place]->demand(), JobQueue(*loads[place], kind != Replay::full)});
    }
  }

  void take_autoscalers(Replayer&& earlier) {
    pool_ = std::move(earlier.pool_);
    for (size_t i = 0; i < members_.size(); ++i) members_[i].scaling = earlier.members_[i].scaling;
  }

  void run_stretches(std::span<const Stretch> stretches) {
    const PoolSettings* configured = nullptr;
    for (const Stretch& stretch : stretches) {
      if (stretch.settings.get() != configured) pool_.configure(*stretch.settings);
      configured = stretch.settings.get();
      run_window(stretch.window);
      for (Member& member : members_) {
        member.outcome.by_stretch.push_back(std::exchange(member.usage, {}));
      }
    }
  }

  std::vector<Outcome> run(std::span<const Stretch> stretches) {
    run_stretches(stretches);
    const Second end = run_overtime(stretches.back().window.to);
    std::vector<Outcome> outcomes;
    for (Member& member : members_) {
      member.outcome.overtime = member.usage;
      member.outcome.unserved_ms = member.queue.unserved_ms(end);
      member.outcome.delays = member.queue.delays();
      member.outcome.cut_a_hold = member.scaling.cut_until >= stretches.front().window.from;
      outcomes.push_back(std::move(member.outcome));
    }
    return outcomes;
  }

 private:
  struct Scaling {
    int64_t level = 0;
    Second hold_end = 0;    // of the latest rise, were it held
    Second cut_until = -1;  // the end of the latest hold within which the level fell

    void follow(Second now, int64_t slots) {
      hold_end = slots > level ? now + kHoldSeconds : hold_end;
      cut_until = slots < level && now <= hold_end ? hold_end : cut_until;
      level = slots;
    }
  };

  struct Member {
    size_t place;
    const Demand* demand;
    JobQueue queue;
    const Demand::Minute* minute = nullptr;
    Scaling scaling;
    Usage usage;
    Outcome outcome;
  };

  using Seconds = uint64_t;  // a bit for each second of a minute

  static Seconds seconds_above(const Demand::Minute& minute, int64_t slots) {
    if (slots == 0) return minute.busy;
    const auto most_ms = static_cast<int32_t>(std::min<int64_t>(slots * kMsPerSlot, INT32_MAX));
    Seconds seconds = 0;
    for (size_t i = 0; i < kMinute; ++i) seconds |= Seconds{minute.slot_ms[i] > most_ms} << i;
    return seconds;
  }

  // Whether it needs a step even in a second without demand.
  bool lingers(const Member& member) const {
    return member.queue.is_behind() || (kind_ != Replay::delays && member.scaling.level > 0);
  }

  bool matters(const Member& member) const {
    return kind_ != Replay::delays || member.queue.follows_jobs();
  }

  int64_t calm_slots(const Member& member) const {
    const Limits& limits = pool_.limits(member.place);
    return kind_ == Replay::delays ? limits.assured() : limits.baseline;
  }

  // Few minutes can make a job late, and they are quickest found one reservation at a time.
  void run_window(Window window) {
    const Window whole = window.outer(kMinute);
    std::vector<uint8_t> eventful(whole.seconds() / kMinute, kind_ != Replay::delays);
    for (const Member& member : members_) {
      const int64_t calm_ms = calm_slots(member) * kMsPerSlot;
      if (kind_ == Replay::delays) member.demand->mark_minutes_above(calm_ms, whole.from, eventful);
    }
    bool lingering = true;
    for_each_minute(window, [&](Window minute) {
      if (lingering || eventful[(minute.from - whole.from) / kMinute] != 0)
        lingering = run_minute(minute);
    });
  }

  // Only seconds in which a reservation is not calm, or lingers, are stepped through.
  bool run_minute(Window minute) {
    active_.clear();
    Seconds eventful = 0;
    bool lingering = false;
    const size_t first = minute.from % kMinute;
    for (Member& member : members_) {
      const int64_t peak_ms = member.demand->minute_peak_ms(minute.from);
      if (peak_ms == 0 && !lingers(member)) continue;
      member.minute = &member.demand->minute(minute.from);
      active_.push_back(&member);
      if (kind_ != Replay::delays) {
        const auto use_ms = std::span(member.minute->slot_ms).subspan(first, minute.seconds());
        member.usage.used_ms += minute.seconds() == kMinute
                                    ? member.minute->total_ms
                                    : std::accumulate(use_ms.begin(), use_ms.end(), int64_t{0});
      }
      if (!matters(member)) continue;
      lingering |= lingers(member);
      const int64_t slots = calm_slots(member);
      if (peak_ms > slots * kMsPerSlot) eventful |= seconds_above(*member.minute, slots);
    }
    if (!lingering && eventful == 0) return false;
    for (Second i = 0; i < minute.seconds(); ++i) {
      if (lingering || (eventful >> (first + i) & 1) != 0)
        lingering = run_second(minute.from + i, first + i);
    }
    return lingering;
  }

  // Gives whether any reservation lingers after it.
  bool run_second(Second now, size_t second_of_minute) {
    size_t count = 0;
    for (Member* member : active_) {
      Claim& claim = claims_[count];
      claim.reservation = member->place;
      claim.wanted_ms = member->minute->slot_ms[second_of_minute];
      claim.projects = member->minute->projects[second_of_minute];
      claimants_[count] = member;
      if (member->queue.is_behind()) member->queue.want(now, claim);
      count += static_cast<size_t>((claim.wanted_ms | member->scaling.level) != 0 ||
                                   member->queue.is_behind());
    }
    claimed_ = std::span(claims_).first(count);
    pool_.step(now, claimed_);
    bool lingering = false;
    for (size_t i = 0; i < count; ++i) {
      Member& member = *claimants_[i];
      Claim& claim = claims_[i];
      member.usage += {claim.served_ms - member.minute->slot_ms[second_of_minute],
                       claim.borrowed_ms, claim.autoscale_slots};
      member.scaling.follow(now, claim.autoscale_slots);
      if (member.queue.is_behind()) {
        member.queue.serve(now, claim);
      } else if (claim.served_ms < claim.wanted_ms && kind_ != Replay::warm_up) {
        member.queue.want(now, claim);
        member.queue.serve(now, claim);
      }
      lingering |= lingers(member) && matters(member);
    }
    return lingering;
  }

  // Returns the time at which it stops.
  Second run_overtime(Second now) {
    const auto moves = [](const Claim& claim) {
      return claim.served_ms > 0 || claim.wanted_ms == 0;
    };
    const Second end = now + (kind_ == Replay::delays ? kDay : kLongestOvertime);
    do {
      active_.clear();
      for (Member& member : members_) {
        if (!member.queue.is_behind()) continue;
        member.minute = &member.demand->minute(now);
        member.usage.used_ms += member.demand->slot_ms(now);
        active_.push_back(&member);
      }
      run_second(now, now % kMinute);
    } while (++now < end && std::ranges::any_of(claimed_, moves));
    return now;
  }

  Replay kind_;
  SlotPool pool_;
  std::vector<Member> members_;
  std::vector<Member*> active_;  // in this minute
  std::vector<Claim> claims_;
  std::vector<Member*> claimants_;  // one for each claim
  std::span<Claim> claimed_;        // the claims of this second
};

}  // namespace

std::vector<Stretch> cut_at(const std::vector<Stretch>& stretches, std::vector<Second> times) {
  std::ranges::sort(times);
  std::vector<Stretch> pieces;
  auto time = times.begin();
  for (Stretch rest : stretches) {
    for (; time != times.end() && *time < rest.window.to; ++time) {
      if (*time <= rest.window.from) continue;
      pieces.push_back({{rest.window.from, *time}, rest.settings});
      rest.window.from = *time;
    }
    pieces.push_back(std::move(rest));
  }
  return pieces;
}

Usage& Usage::operator+=(const Usage& other) {
  used_ms += other.used_ms;
  borrowed_ms += other.borrowed_ms;
  autoscale_slot_seconds += other.autoscale_slot_seconds;
  return *this;
}

Usage Outcome::total() const {
  Usage sum = overtime;
  for (const Usage& usage : by_stretch) sum += usage;
  return sum;
}

std::vector<Outcome> replay_together(std::span<const Load* const> loads,
                                     std::span<const Stretch> stretches,
                                     std::span<const size_t> places, Replay kind,
                                     const WarmUp& warm_up) {
  Replayer replayer(loads, places, kind);
  if (!warm_up.stretches.empty()) {
    Replayer earlier(warm_up.loads, places, Replay::warm_up);
    earlier.run_stretches(warm_up.stretches);
    replayer.take_autoscalers(std::move(earlier));
  }
  return replayer.run(stretches);
}

std::vector<std::vector<size_t>> coupled_places(std::span<const Stretch> stretches) {
  const bool coupled = std::ranges::any_of(
      stretches, [](const Stretch& stretch) { return stretch.settings->has_borrower(); });
  std::vector<std::vector<size_t>> sets;
  for (size_t place = 0; place < stretches.front().settings->reservations.size(); ++place) {
    if (sets.empty() || !coupled) sets.emplace_back();
    sets.back().push_back(place);
  }
  return sets;
}

std::vector<Outcome> replay(std::span<const Load* const> loads, std::span<const Stretch> stretches,
                            Replay kind, const WarmUp& warm_up) {
  std::vector<Stretch> all = warm_up.stretches;
  all.insert(all.end(), stretches.begin(), stretches.end());
  const std::vector<std::vector<size_t>> sets = coupled_places(all);
  std::vector<Outcome> outcomes(loads.size());
  run_in_parallel(sets.size(), [&](size_t set) {
    std::ranges::move(replay_together(loads, stretches, sets[set], kind, warm_up),
                      outcomes.begin() + static_cast<ptrdiff_t>(sets[set].front()));
  });
  return outcomes;
}

}  // namespace slotwise::sim
