// The worked examples in Google's documentation of slots, then invariants of the replay.

#include <gtest/gtest.h>

#include <map>
#include <numeric>
#include <random>

#include "sim/job_queue.h"
#include "sim/lanes.h"
#include "sim/replay.h"
#include "sim/validation.h"

namespace slotwise::sim {
namespace {

using Slots = std::vector<int64_t>;
constexpr int64_t kAll = 100'000;  // more than any example has

Reservation sized(int64_t baseline, int64_t autoscale = 0, bool ignore_idle_slots = false) {
  return {{.slot_capacity = baseline,
           .autoscale_max_slots = autoscale,
           .ignore_idle_slots = ignore_idle_slots}};
}

Reservation predictable(const std::string& mode, int64_t baseline, int64_t max_slots = 1000) {
  return {{.slot_capacity = baseline,
           .ignore_idle_slots = mode == "AUTOSCALE_ONLY",
           .max_slots = max_slots,
           .scaling_mode = mode}};
}

std::vector<Claim> one_second(const PoolSettings& settings, const Slots& wanted,
                              const Slots& projects = {}) {
  std::vector<Claim> claims(wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    claims[i] = {i, wanted[i] * 1000, projects.empty() ? 1 : projects[i]};
  }
  SlotPool pool;
  pool.configure(settings);
  pool.step(0, claims);
  return claims;
}

Slots served(const PoolSettings& settings, const Slots& wanted, const Slots& projects = {}) {
  Slots slots;
  for (const Claim& claim : one_second(settings, wanted, projects)) {
    slots.push_back(claim.served_ms / 1000);
  }
  return slots;
}

// The level in each of the first 200 seconds.
Slots levels(const std::map<Second, int64_t>& demand, bool fluid = false) {
  Autoscaler autoscaler;
  Slots all(200);
  for (Second now = 0; now < 200; ++now) {
    all[now] = autoscaler.step(now, demand.contains(now) ? demand.at(now) * 1000 : 0, 1000, fluid);
  }
  return all;
}

int64_t sum(const Slots& slots) { return std::accumulate(slots.begin(), slots.end(), int64_t{0}); }

TEST(GoogleExample, AutoscaleWindow) {
  const Slots held = levels({{0, 100}, {61, 50}});
  EXPECT_EQ((Slots{held[0], held[60], held[61], held[62]}), (Slots{100, 100, 50, 0}));
  EXPECT_EQ(sum(held), 6150);
  EXPECT_EQ(sum(levels({{0, 100}, {61, 50}}, true)), 150);
  EXPECT_EQ(sum(levels({{0, 100}, {30, 200}})), 30 * 100 + 61 * 200);
  for (const auto& [need, level] : {std::pair(1, 50), {50, 50}, {51, 100}, {449, 450}}) {
    EXPECT_EQ(levels({{0, need}})[0], level);
  }
}

TEST(GoogleExample, SizeIsBaselinePlusAutoscale) {
  EXPECT_EQ(served({{sized(100, 300)}}, {kAll}), Slots{400});
  EXPECT_EQ(served({{sized(100, 200)}}, {kAll}), Slots{300});
  EXPECT_EQ(served({{sized(300, 400)}}, {kAll}), Slots{700});
}

TEST(GoogleExample, CeilingsWithIdleSlots) {
  const std::vector<Reservation> both{sized(700, 600), sized(300, 800)};
  EXPECT_EQ(served({both}, {kAll, 300})[0], 1300);
  EXPECT_EQ(served({both}, {kAll, 0})[0], 1600);
  EXPECT_EQ(served({both}, {700, kAll})[1], 1100);
  EXPECT_EQ(served({both}, {0, kAll})[1], 1800);
  EXPECT_EQ(served({both, 1000}, {kAll, 0})[0], 1600);
  EXPECT_EQ(served({{sized(1000, 500)}, 1600}, {kAll}), Slots{2100});
}

TEST(GoogleExample, BorrowingAndReclaiming) {
  EXPECT_EQ(served({{sized(500), sized(100)}}, {0, kAll}), (Slots{0, 600}));
  EXPECT_EQ(served({{sized(500), sized(100)}}, {500, kAll}), (Slots{500, 100}));
  EXPECT_EQ(served({{sized(500), sized(0)}}, {500, kAll}), (Slots{500, 0}));
  EXPECT_EQ(one_second({{sized(100, 0, true), sized(100)}}, {0, 150})[1].borrowed_ms, 50'000);
}

TEST(GoogleExample, SplittingIdleSlots) {
  PoolSettings pool{{sized(0), sized(0), sized(0)}, 1200, false};
  EXPECT_EQ(served(pool, {kAll, kAll, 0}, {2, 1, 0}), (Slots{800, 400, 0}));
  pool.reservation_fairness = true;
  EXPECT_EQ(served(pool, {kAll, kAll, kAll}, {2, 1, 5}), (Slots{400, 400, 400}));
  pool.reservations[0].settings.group = pool.reservations[1].settings.group = "g";
  EXPECT_EQ(served(pool, {kAll, kAll, kAll}), (Slots{300, 300, 600}));
}

TEST(SlotPool, AGroupsIdleSlotsGoToItsMembersFirst) {
  PoolSettings pool{{sized(400), sized(0), sized(0)}, 600, true};
  pool.reservations[0].settings.group = pool.reservations[2].settings.group = "g";
  EXPECT_EQ(served(pool, {0, kAll, kAll}), (Slots{0, 100, 500}));
}

TEST(GoogleExample, FairScheduling) {
  const auto first_and_last = [](int64_t first_wants, bool own_projects, uint32_t others) {
    std::vector<Share> jobs{{0, first_wants}};
    for (uint32_t i = 1; i <= others; ++i) jobs.push_back({own_projects ? i : 1, kAll});
    FairScheduler().share(1000, jobs);
    return Slots{jobs.front().granted, jobs.back().granted};
  };
  EXPECT_EQ(first_and_last(kAll, false, 20), (Slots{500, 25}));
  EXPECT_EQ(first_and_last(100, false, 20), (Slots{100, 45}));
  EXPECT_EQ(first_and_last(kAll, true, 9), (Slots{100, 100}));
}

// A unit of work is one slot-second, and each that finishes lets another start.
TEST(GoogleExample, WorkQueue) {
  Load load({0, kMinute});
  load.add_job(1, 1, 0, std::array{2'000'000});
  load.finish();
  JobQueue queue(load, false);
  Slots queued;
  for (const int64_t free_slots : {1000, 100, 500}) {
    const Second now = std::ssize(queued);
    Claim claim;
    queue.want(now, claim);
    claim.served_ms = one_second({{sized(free_slots)}}, {claim.wanted_ms / 1000})[0].served_ms;
    queue.serve(now, claim);
    queued.push_back(queue.unserved_ms(now + 1) / 1000);
  }
  EXPECT_EQ(queued, (Slots{1000, 900, 400}));
}

TEST(GoogleExample, QueryQueue) {
  const std::string running = "AAAAB";
  std::string queued = "AABB";  // the oldest first
  EXPECT_EQ(next_to_start(queued, running, [](char project) { return project; }) - queued.begin(),
            2);
}

TEST(GoogleExample, ScalingModes) {
  const auto idle_scaled_total = [](const std::string& mode, int64_t baseline, int64_t idle) {
    const Claim claim =
        one_second({{predictable(mode, baseline)}, baseline + idle, true}, {kAll})[0];
    return Slots{claim.borrowed_ms / 1000, claim.autoscale_slots, claim.served_ms / 1000};
  };
  EXPECT_EQ(idle_scaled_total("AUTOSCALE_ONLY", 200, 1000), (Slots{0, 800, 1000}));
  EXPECT_EQ(idle_scaled_total("IDLE_SLOTS_ONLY", 200, 1000), (Slots{800, 0, 1000}));
  EXPECT_EQ(idle_scaled_total("IDLE_SLOTS_ONLY", 200, 500), (Slots{500, 0, 700}));
  EXPECT_EQ(idle_scaled_total("ALL_SLOTS", 200, 800), (Slots{800, 0, 1000}));
  EXPECT_EQ(idle_scaled_total("ALL_SLOTS", 200, 500), (Slots{500, 300, 1000}));
  EXPECT_EQ(idle_scaled_total("ALL_SLOTS", 200, 0), (Slots{0, 800, 1000}));
  EXPECT_EQ(idle_scaled_total("ALL_SLOTS", 100, 200), (Slots{200, 700, 1000}));
}

TEST(GoogleExample, RefusedScalingModes) {
  const auto refused = [](const std::string& mode, auto change) {
    ReservationSettings settings = predictable(mode, 200).settings;
    EXPECT_EQ(refusal(settings), std::nullopt);
    change(settings);
    return refusal(settings).has_value();
  };
  for (const char* mode : {"AUTOSCALE_ONLY", "IDLE_SLOTS_ONLY", "ALL_SLOTS"}) {
    EXPECT_TRUE(refused(mode, [](auto& settings) { settings.slot_capacity = 1000; }));
    EXPECT_TRUE(refused(mode, [](auto& settings) { settings.max_slots = 0; }));
    EXPECT_TRUE(refused(mode, [](auto& settings) { settings.scaling_mode = ""; }));
    EXPECT_TRUE(refused(mode, [](auto& settings) { settings.autoscale_max_slots = 50; }));
    EXPECT_TRUE(refused(mode, [](auto& settings) { settings.ignore_idle_slots ^= true; }));
  }
}

constexpr Window kWindow{1000, 1600};

// A pool of three with random settings and jobs, in whole slots.
struct RandomPool {
  explicit RandomPool(unsigned seed, int64_t least_autoscale) : random(seed) {
    for (Load& load : loads) {
      load = Load(kWindow);
      for (int64_t key = 0; key < 25; ++key) {
        std::vector<int32_t> use_ms(1 + pick(40));
        for (int32_t& ms : use_ms) ms = pick(8) == 0 ? 0 : 1000 * static_cast<int32_t>(pick(150));
        load.add_job(key, 1 + pick(3), kWindow.from + pick(560), use_ms);
      }
      load.finish();
      settings.reservations.push_back(
          sized(50 * pick(4), least_autoscale + 50 * pick(6), pick(3) == 0));
      settings.reservations.back().fluid = pick(2) == 0;
    }
    settings.committed_slots = 100 * pick(5);
    settings.reservation_fairness = pick(2) == 0;
  }

  int64_t pick(int64_t count) { return static_cast<int64_t>(random() % count); }

  // With a stretch for each second.
  std::vector<Outcome> replayed(Replay kind) const {
    std::vector<Second> seconds(kWindow.seconds());
    std::ranges::iota(seconds, kWindow.from);
    return replay(std::vector{&loads[0], &loads[1], &loads[2]},
                  cut_at({{kWindow, std::make_shared<PoolSettings>(settings)}}, seconds), kind);
  }

  std::mt19937 random;
  std::array<Load, 3> loads;
  PoolSettings settings;
};

TEST(Replay, ConservesWorkAndPassesNoCeiling) {
  int64_t delayed_jobs = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const RandomPool pool(seed, 50);
    const std::vector<Outcome> outcomes = pool.replayed(Replay::full);
    const std::vector<Outcome> trials = pool.replayed(Replay::trial);
    Slots unbilled_ms(kWindow.seconds());
    for (size_t place = 0; place < 3; ++place) {
      const Outcome& outcome = outcomes[place];
      const Limits limits = Limits::of(pool.settings.reservations[place]);
      ASSERT_EQ(outcome.total().used_ms, pool.loads[place].demand().total_ms());
      ASSERT_EQ(trials[place].total().used_ms, pool.loads[place].demand().total_ms());
      delayed_jobs += outcome.delays.delayed_jobs;
      for (size_t second = 0; second < unbilled_ms.size(); ++second) {
        const Usage& usage = outcome.by_stretch[second];
        const int64_t own_ms = std::min(usage.used_ms, limits.baseline * 1000);
        ASSERT_TRUE(usage.autoscale_slot_seconds <= limits.autoscale &&
                    usage.autoscale_slot_seconds % 50 == 0 &&
                    usage.used_ms <=
                        own_ms + usage.borrowed_ms + usage.autoscale_slot_seconds * 1000 &&
                    (limits.borrows || usage.borrowed_ms == 0));
        unbilled_ms[second] += own_ms + usage.borrowed_ms;
      }
    }
    ASSERT_LE(std::ranges::max(unbilled_ms),
              std::max(pool.settings.baseline_slots(), pool.settings.committed_slots) * 1000);
  }
  EXPECT_GT(delayed_jobs, 1000);
}

TEST(Replay, SkippingCalmMinutesChangesNoDelay) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const RandomPool pool(seed, 150);
    const std::vector<Outcome> full = pool.replayed(Replay::full);
    const std::vector<Outcome> quick = pool.replayed(Replay::delays);
    for (size_t place = 0; place < 3; ++place) {
      ASSERT_EQ(quick[place].delays.max_seconds, full[place].delays.max_seconds) << seed;
      ASSERT_EQ(quick[place].delays.slowdown, full[place].delays.slowdown) << seed;
    }
  }
}

TEST(Lanes, AgreeWithTheReplayWhereNothingWaits) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const RandomPool pool(seed, 5000);
    ScreenedPool screened{{}, WindowSet(kWindow), pool.settings.reservation_fairness};
    Candidate candidate{
        {}, std::max<int64_t>(0, pool.settings.committed_slots - pool.settings.baseline_slots())};
    double expected = 0;
    const std::vector<Outcome> outcomes = pool.replayed(Replay::full);
    for (size_t place = 0; place < 3; ++place) {
      screened.demands.push_back(&pool.loads[place].demand());
      candidate.reservations.push_back(Limits::of(pool.settings.reservations[place]));
      expected += static_cast<double>(outcomes[place].total().autoscale_slot_seconds);
    }
    for (const Screening& result : screen(screened, std::vector(17, candidate))) {
      ASSERT_EQ(result.autoscale, expected) << seed;
    }
  }
}

}  // namespace
}  // namespace slotwise::sim
