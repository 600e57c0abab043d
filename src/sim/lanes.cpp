#include "sim/lanes.h"

#include <algorithm>
#include <array>

// Highway includes this file again for each instruction set. Older and rarer ones are left out
// to keep the build short; their processors get the portable version.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/lanes.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slotwise::sim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Whole numbers of slots are exact in a float, and floats round to steps without a division.
constexpr hn::CappedTag<float, kMostLanes> kTag;
using Slots = hn::Vec<decltype(kTag)>;
constexpr size_t kLanes = hn::MaxLanes(kTag);

#include "sim/autoscaler_rule.inc"

HWY_INLINE Slots all(float value) { return hn::Set(kTag, value); }
HWY_INLINE bool any(hn::Mask<decltype(kTag)> mask) { return !hn::AllFalse(kTag, mask); }

HWY_INLINE Slots round_up_to_step(Slots slots) {
  constexpr float kStep = kSlotStep;
  return hn::Ceil(hn::MulSub(slots, all(1 / kStep), all(0.5F / kStep))) * all(kStep);
}

// Most reservations of a pool are idle for most of a minute in which they run something.
constexpr size_t kBlockSeconds = 12;

// One reservation, with a candidate in each lane.
struct alignas(64) Member {
  Slots baseline, autoscale, cap, borrows, hold;
  Slots backlog, level, held_until;
  Slots asked, borrowed;  // in this second
  uint64_t busy;          // a bit for each second of `demand` that has any
  std::array<float, kMinute> demand;
  std::array<float, kMinute> weight;  // in the split of idle slots

  HWY_INLINE bool lingers() const { return any(level + backlog > all(0)); }

  // `unbilled` is its baseline and what it borrows.
  HWY_INLINE void serve(Slots recorded, Slots unbilled, Slots now) {
    const Slots ceiling = hn::Min(cap, unbilled + autoscale);
    const Slots scaled = hn::ZeroIfNegative(hn::Min(backlog + recorded, ceiling) - unbilled);
    backlog = hn::ZeroIfNegative(backlog + (recorded - ceiling));
    follow_demand(hn::Min(autoscale, round_up_to_step(scaled)), now, hold, level, held_until);
  }
};

class alignas(64) Batch {
 public:
  Batch(const ScreenedPool& pool, std::span<const Candidate> candidates)
      : pool_(&pool),
        candidates_(candidates),
        members_(pool.demands.size()),
        lingering_(members_.size()) {
    lendable_ = gather([](const Candidate& candidate) { return candidate.spare_slots; });
    for (size_t place = 0; place < members_.size(); ++place) {
      const auto of = [&](auto field) {
        return [=](auto& c) { return c.reservations[place].*field; };
      };
      Member& member = members_[place];
      member.baseline = gather(of(&Limits::baseline));
      member.autoscale = gather(of(&Limits::autoscale));
      member.cap = gather(of(&Limits::cap));
      member.borrows = gather(of(&Limits::borrows));
      member.hold = gather([&](auto& c) { return hold_seconds(c.reservations[place].fluid); });
      member.backlog = member.level = member.held_until = all(0);
      lendable_ = lendable_ + member.baseline;
      shares_ = shares_ || any(member.borrows > all(0));
    }
  }

  void run(std::span<Screening> results) {
    results_ = results;
    for (const Window window : pool_->windows) {
      for_each_minute(window, [this](Window minute) HWY_ATTR { run_minute(minute); });
    }
    for (const Member& member : members_) add(member.backlog, &Screening::unserved);
  }

 private:
  // Spare lanes repeat the last candidate.
  template <typename Read>
  Slots gather(Read read) const {
    std::array<float, kLanes> values{};
    for (size_t lane = 0; lane < kLanes; ++lane) {
      values[lane] = static_cast<float>(read(candidates_[std::min(lane, candidates_.size() - 1)]));
    }
    return hn::LoadU(kTag, values.data());
  }

  void add(Slots slot_seconds, double Screening::* field) {
    std::array<float, kLanes> values{};
    hn::StoreU(slot_seconds, kTag, values.data());
    for (size_t lane = 0; lane < results_.size(); ++lane) results_[lane].*field += values[lane];
  }

  void run_minute(Window minute) {
    active_.clear();
    bool eventful = false;
    for (size_t place = 0; place < members_.size(); ++place) {
      const Member& member = members_[place];
      const int32_t peak_ms = pool_->demands[place]->minute_peak_ms(minute.from);
      if (peak_ms == 0 && lingering_[place] == 0) continue;
      active_.push_back(place);
      eventful =
          eventful || lingering_[place] != 0 || any(all(whole_slots(peak_ms)) > member.baseline);
    }
    if (!eventful) return;
    const auto seconds = static_cast<size_t>(minute.seconds());
    for (const size_t place : active_) read_demand(place, minute);
    if (shares_) run_sharing(seconds);
    for (const size_t place : active_) {
      Member& member = members_[place];
      if (!shares_) run_alone(member, seconds);
      member.held_until = member.held_until - all(static_cast<float>(seconds));
      lingering_[place] = static_cast<uint8_t>(member.lingers());
    }
  }

  static float whole_slots(int32_t slot_ms) {
    const uint32_t slots = (static_cast<uint32_t>(slot_ms) + 999) / 1000;
    return static_cast<float>(static_cast<int32_t>(slots));
  }

  void read_demand(size_t place, Window minute) {
    const Demand::Minute& recorded = pool_->demands[place]->minute(minute.from);
    Member& member = members_[place];
    for (size_t i = 0; i < kMinute; ++i) member.demand[i] = whole_slots(recorded.slot_ms[i]);
    std::shift_left(member.demand.begin(), member.demand.end(), minute.from % kMinute);
    if (!shares_) return;
    member.busy = recorded.busy >> minute.from % kMinute;
    const uint8_t most = pool_->reservation_fairness ? 1 : UINT8_MAX;
    for (size_t i = 0; i < kMinute; ++i) {
      member.weight[i] = std::clamp<uint8_t>(recorded.projects[i], 1, most);
    }
    std::shift_left(member.weight.begin(), member.weight.end(), minute.from % kMinute);
  }

  void run_alone(Member& stored, size_t seconds) {
    Member member = stored;  // a copy can live in registers
    Slots billed = all(0);
    Slots now = all(0);
    for (size_t i = 0; i < seconds; ++i, now = now + all(1)) {
      member.serve(all(stored.demand[i]), member.baseline, now);
      billed = billed + member.level;
    }
    stored.backlog = member.backlog;
    stored.level = member.level;
    stored.held_until = member.held_until;
    add(billed, &Screening::autoscale);
  }

  void run_sharing(size_t seconds) {
    Slots billed = all(0);
    Slots borrowed = all(0);
    for (size_t first = 0; first < seconds; first += kBlockSeconds) {
      awake_.clear();
      for (const size_t place : active_) {
        Member& member = members_[place];
        if ((member.busy >> first) % (1U << kBlockSeconds) != 0 || member.lingers())
          awake_.push_back(&member);
      }
      const size_t end = awake_.empty() ? first : std::min(seconds, first + kBlockSeconds);
      for (size_t second = first; second < end; ++second) share(second, billed, borrowed);
    }
    add(billed, &Screening::autoscale);
    add(borrowed, &Screening::borrowed);
  }

  HWY_INLINE void share(size_t second, Slots& billed, Slots& borrowed) {
    Slots idle = lendable_;
    Slots asked = all(0);
    for (Member* member : awake_) {
      const Slots wanted = hn::Min(member->backlog + all(member->demand[second]), member->cap);
      const Slots own = hn::Min(wanted, member->baseline);
      member->borrowed = member->asked = (wanted - own) * member->borrows;
      idle = idle - own;
      asked = asked + member->asked;
    }
    if (any(asked > idle)) ration(idle, second);
    const Slots now = all(static_cast<float>(static_cast<int32_t>(second)));
    for (Member* member : awake_) {
      member->serve(all(member->demand[second]), member->baseline + member->borrowed, now);
      billed = billed + member->level;
      borrowed = borrowed + member->borrowed;
    }
  }

  // Each unit of weight gets rest ÷ weight, which rises as modest borrowers are satisfied.
  HWY_INLINE void ration(Slots idle, size_t second) {
    Slots rest = all(0);
    Slots weight = all(-1);
    // Each round but the first satisfies at least one more.
    bool changed = true;
    for (size_t round = 0; changed && round <= awake_.size(); ++round) {
      Slots next_rest = idle;
      Slots next_weight = all(0);
      for (const Member* member : awake_) {
        const Slots own_weight = all(member->weight[second]);
        const auto wants_more = member->asked * hn::Abs(weight) > rest * own_weight;
        next_rest = next_rest - hn::IfThenZeroElse(wants_more, member->asked);
        next_weight = next_weight + hn::IfThenElseZero(wants_more, own_weight);
      }
      // A lane in which all are satisfied keeps the rate that satisfied them.
      const auto moves = hn::And(next_weight > all(0), next_weight != weight);
      rest = hn::IfThenElse(moves, next_rest, rest);
      weight = hn::IfThenElse(moves, next_weight, weight);
      changed = any(moves);
    }
    for (Member* member : awake_) {
      const Slots share = hn::Floor(rest * all(member->weight[second]) / hn::Abs(weight));
      member->borrowed = hn::Min(member->asked, share);
    }
  }

  Slots lendable_;
  const ScreenedPool* pool_;
  std::span<const Candidate> candidates_;
  std::span<Screening> results_;
  std::vector<Member> members_;
  std::vector<uint8_t> lingering_;  // apart, so that idle members stay out of the cache
  std::vector<size_t> active_;      // in this minute
  std::vector<Member*> awake_;      // in this block
  bool shares_ = false;
};

std::vector<Screening> screen_in_lanes(const ScreenedPool& pool,
                                       std::span<const Candidate> candidates) {
  std::vector<Screening> results(candidates.size());
  for (size_t first = 0; first < candidates.size(); first += kLanes) {
    const size_t count = std::min(kLanes, candidates.size() - first);
    Batch(pool, candidates.subspan(first, count)).run(std::span(results).subspan(first, count));
  }
  return results;
}

}  // namespace
}  // namespace slotwise::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slotwise::sim {

HWY_EXPORT(screen_in_lanes);

std::vector<Screening> screen(const ScreenedPool& pool, std::span<const Candidate> candidates) {
  return HWY_DYNAMIC_DISPATCH(screen_in_lanes)(pool, candidates);
}

}  // namespace slotwise::sim
#endif
