#include "sim/replay.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "sim/job_queue.h"
#include "sim/warm_replay.h"

namespace slotwise::sim {
namespace {

constexpr Second kLongestOvertime = 30 * kDay;

class Replayer {
 public:
  Replayer(std::span<const Load* const> loads, std::span<const size_t> places, Replay kind)
      : kind_(kind) {
    for (const size_t place : places) {
      members_.push_back(
          {place, &loads[place]->demand(), JobQueue(*loads[place], kind != Replay::full)});
    }
  }

  void take_autoscalers(Replayer&& earlier) { pool_ = std::move(earlier.pool_); }

  void run_stretches(std::span<const Stretch> stretches) {
    const PoolSettings* configured = nullptr;
    for (const Stretch& stretch : stretches) {
      if (stretch.settings.get() != configured) pool_.configure(*stretch.settings);
      configured = stretch.settings.get();
      for_each_minute(stretch.window, [&](Window minute) { run_minute(minute); });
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
      outcomes.push_back(std::move(member.outcome));
    }
    return outcomes;
  }

 private:
  struct Member {
    size_t place;
    const Demand* demand;
    JobQueue queue;
    const Demand::Minute* minute = nullptr;
    Usage usage;
    Outcome outcome;
  };

  void activate(Member& member, Second now) {
    member.minute = &member.demand->minute(now);
    active_.push_back(&member);
    claims_.push_back({.reservation = member.place});
  }

  void run_minute(Window minute) {
    active_.clear();
    claims_.clear();
    bool eventful = false;
    for (Member& member : members_) {
      const int64_t peak_ms = member.demand->minute_peak_ms(minute.from);
      const bool holds_slots = kind_ != Replay::delays && pool_.autoscale_slots(member.place) > 0;
      if (peak_ms == 0 && !holds_slots && !member.queue.is_behind()) continue;
      activate(member, minute.from);
      const Limits& limits = pool_.limits(member.place);
      const int64_t calm_slots = kind_ == Replay::delays ? limits.assured() : limits.baseline;
      if (kind_ == Replay::delays && !member.queue.follows_jobs()) continue;
      eventful |= holds_slots || member.queue.is_behind() || peak_ms > calm_slots * kMsPerSlot;
    }
    const size_t first = minute.from % kMinute;
    if (eventful) {
      for (Second i = 0; i < minute.seconds(); ++i) run_second(minute.from + i, first + i);
    } else if (kind_ != Replay::delays) {
      for (Member* member : active_) {
        const auto use_ms = std::span(member->minute->slot_ms).subspan(first, minute.seconds());
        member->usage.used_ms += std::accumulate(use_ms.begin(), use_ms.end(), int64_t{0});
      }
    }
  }

  void run_second(Second now, size_t second_of_minute) {
    for (size_t i = 0; i < active_.size(); ++i) {
      Member& member = *active_[i];
      claims_[i].wanted_ms = member.minute->slot_ms[second_of_minute];
      claims_[i].projects = member.minute->projects[second_of_minute];
      if (member.queue.is_behind()) member.queue.want(now, claims_[i]);
    }
    pool_.step(now, claims_);
    for (size_t i = 0; i < active_.size(); ++i) {
      Member& member = *active_[i];
      Claim& claim = claims_[i];
      member.usage += {claim.served_ms, claim.borrowed_ms, claim.autoscale_slots};
      if (kind_ == Replay::levels) {
        record_level(member.outcome.levels, now, claim.autoscale_slots);
      } else if (member.queue.is_behind()) {
        member.queue.serve(now, claim);
      } else if (claim.served_ms < claim.wanted_ms) {
        member.queue.want(now, claim);
        member.queue.serve(now, claim);
      }
    }
  }

  static void record_level(std::vector<AutoscaleSpan>& levels, Second now, int64_t slots) {
    if (slots == 0) return;
    const auto level = static_cast<double>(slots);
    if (levels.empty() || levels.back().window.to != now || levels.back().slots != level) {
      levels.push_back({{now, now}, level});
    }
    ++levels.back().window.to;
  }

  // Returns the time at which it stops.
  Second run_overtime(Second now) {
    const auto moves = [](const Claim& claim) {
      return claim.served_ms > 0 || claim.wanted_ms == 0;
    };
    const Second end = now + (kind_ == Replay::delays ? kDay : kLongestOvertime);
    do {
      active_.clear();
      claims_.clear();
      for (Member& member : members_) {
        if (member.queue.is_behind()) activate(member, now);
      }
      run_second(now, now % kMinute);
    } while (++now < end && std::ranges::any_of(claims_, moves));
    return now;
  }

  Replay kind_;
  SlotPool pool_;
  std::vector<Member> members_;
  std::vector<Member*> active_;  // in this minute
  std::vector<Claim> claims_;    // one for each active member
};

template <typename ReplaySet>
std::vector<Outcome> replay_sets(std::span<const Stretch> stretches, ReplaySet replay_set) {
  const std::vector<std::vector<size_t>> sets = coupled_places(stretches);
  std::vector<Outcome> outcomes(stretches.front().settings->reservations.size());
  run_in_parallel(sets.size(), [&](size_t set) {
    std::ranges::move(replay_set(sets[set]),
                      outcomes.begin() + static_cast<ptrdiff_t>(sets[set].front()));
  });
  return outcomes;
}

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
                                     std::span<const size_t> places, Replay kind) {
  return Replayer(loads, places, kind).run(stretches);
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
                            Replay kind) {
  return replay_sets(stretches, [&](std::span<const size_t> places) {
    return replay_together(loads, stretches, places, kind);
  });
}

std::vector<Outcome> replay_after(const WarmUp& warm_up, std::span<const Load* const> loads,
                                  std::span<const Stretch> stretches) {
  std::vector<Stretch> all = warm_up.stretches;
  all.insert(all.end(), stretches.begin(), stretches.end());
  return replay_sets(all, [&](std::span<const size_t> places) {
    Replayer earlier(warm_up.loads, places, Replay::levels);
    earlier.run_stretches(warm_up.stretches);
    Replayer replayer(loads, places, Replay::full);
    replayer.take_autoscalers(std::move(earlier));
    return replayer.run(stretches);
  });
}

}  // namespace slotwise::sim
