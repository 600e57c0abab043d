// The planner's search against trying every setting of small pools.

#include "planner/search.h"

#include <gtest/gtest.h>

#include <random>

namespace slotwise::planner {
namespace {

constexpr Window kWindow{0, 900};

struct SmallPool {
  SmallPool(unsigned seed, size_t reservations) : random(seed), loads(reservations) {
    for (sim::Load& load : loads) {
      load = random_load();
      const ReservationSettings settings{.slot_capacity = 50 * pick(3),
                                         .autoscale_max_slots = 50 * pick(8),
                                         .ignore_idle_slots = pick(3) == 0};
      today.reservations.push_back({settings});
      goal.delay_limits.push_back(std::array{0.0, 0.1, 0.5}.at(pick(3)));
    }
    goal.may_turn_on_fluid = pick(2) == 0;
    tariff.sunk_slots = pick(2) * 50 * pick(4);
    tariff.sunk_hourly_cost = static_cast<double>(tariff.sunk_slots) * 0.048;
    if (pick(2) == 0) tariff.offers.push_back({"THREE_YEAR", "", 10'000, 0.036});
  }

  int64_t pick(int64_t count) { return static_cast<int64_t>(random() % count); }

  sim::Load random_load() {
    sim::Load load(kWindow);
    for (int64_t key = 10 + pick(30); key > 0; --key) {
      std::vector<int32_t> use_ms(2 + pick(1 + pick(150)));
      const int64_t width_ms = 1000 * (5 + pick(70));
      for (int32_t& ms : use_ms) ms = static_cast<int32_t>(width_ms / 2 + pick(width_ms));
      load.add_job(key, 1 + pick(3), pick(kWindow.to - std::ssize(use_ms)), use_ms);
    }
    load.finish();
    return load;
  }

  // By the definition: the sizes' cost, or infinity if a limit is broken.
  double cost(const Sizes& sizes) const {
    auto settings = std::make_shared<sim::PoolSettings>(today);
    settings->committed_slots = tariff.sunk_slots;
    std::vector<size_t> places;
    for (size_t place = 0; place < sizes.size(); ++place) {
      settings->reservations[place] = sizes[place].applied_to(today.reservations[place]);
      places.push_back(place);
    }
    const auto outcomes = sim::replay_together(
        pointers(), std::array{sim::Stretch{kWindow, settings}}, places, sim::Replay::trial);
    double hourly = baseline_cost(settings->baseline_slots());
    for (const size_t place : places) {
      if (!outcomes[place].delays.within(goal.delay_limits[place])) return INFINITY;
      hourly += static_cast<double>(outcomes[place].total().autoscale_slot_seconds) / 900 * 0.06;
    }
    return hourly;
  }

  double baseline_cost(int64_t slots) const {
    const auto beyond = static_cast<double>(std::max<int64_t>(0, slots - tariff.sunk_slots));
    return tariff.sunk_hourly_cost + beyond * (tariff.offers.empty() ? 0.06 : 0.036);
  }

  void try_all(Sizes& sizes, int64_t baselines, double& cheapest) const {
    if (baseline_cost(baselines) >= cheapest) return;
    if (sizes.size() == loads.size()) {
      cheapest = std::min(cheapest, cost(sizes));
      return;
    }
    const int64_t peak = sim::slots_to_serve(loads[sizes.size()].demand().peak_ms());
    const int64_t least = std::min<int64_t>(50, Size::of(today.reservations[sizes.size()]).total());
    for (int64_t baseline = 0; baseline <= peak + 50; baseline += 50) {
      for (int64_t total = std::max(peak, baseline); total >= std::max(baseline, least);
           total -= 50) {
        sizes.push_back({baseline, total - baseline, goal.may_turn_on_fluid});
        try_all(sizes, baselines + baseline, cheapest);
        sizes.pop_back();
      }
    }
  }

  std::vector<const sim::Load*> pointers() const {
    std::vector<const sim::Load*> all(loads.size());
    std::ranges::transform(loads, all.begin(), [](const sim::Load& load) { return &load; });
    return all;
  }

  std::mt19937 random;
  std::vector<sim::Load> loads;
  sim::PoolSettings today;
  Tariff tariff{.payg_slot_hour = 0.06};
  Goal goal;
};

void expect_near_exhaustive(size_t reservations, unsigned seeds, bool grouped = false) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SmallPool pool(seed, reservations);
    if (grouped) {
      pool.today.reservation_fairness = true;
      pool.today.reservations[0].settings.group = pool.today.reservations[1].settings.group = "g";
    }
    Trials trials({.loads = pool.pointers(), .covered = WindowSet(kWindow)}, pool.today);
    const Choice found = Search(trials, pool.tariff, pool.goal).best();
    Sizes sizes;
    double cheapest = INFINITY;
    pool.try_all(sizes, 0, cheapest);

    EXPECT_NEAR(found.hourly_cost, pool.cost(found.sizes), 1e-9) << seed;
    EXPECT_LE(found.hourly_cost, cheapest * 1.01) << seed;
    EXPECT_LE(found.hourly_cost, pool.cost(trials.sizes_today()) + 1e-9) << seed;
  }
}

TEST(Search, ComesWithinOnePercentForOneReservation) { expect_near_exhaustive(1, 200); }
TEST(Search, ComesWithinOnePercentForTwoReservations) { expect_near_exhaustive(2, 60); }
TEST(Search, ComesWithinOnePercentForThreeReservations) { expect_near_exhaustive(3, 3); }
TEST(Search, ComesWithinOnePercentWithGroups) { expect_near_exhaustive(3, 3, true); }

}  // namespace
}  // namespace slotwise::planner
