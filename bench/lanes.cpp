// Measures the planner's screening of candidates on one core: a plain scalar loop against each
// instruction set that the processor has. It fails if their results differ.

#include "sim/lanes.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <random>

namespace {

using namespace slotwise;
using namespace slotwise::sim;

constexpr Window kWindow{0, 2 * kDay};
constexpr int kRepeats = 5;

// Overlapping jobs keep every minute busy, so neither side gains by skipping.
Demand make_demand(std::mt19937& random) {
  Demand demand(kWindow);
  std::lognormal_distribution<> slots(3.5, 1.0);
  std::lognormal_distribution<> seconds(2.5, 1.0);
  std::uniform_real_distribution<> waver(0.1, 1.9);
  for (Second start = 0; start < kWindow.to; start += 1 + static_cast<Second>(random() % 8)) {
    const double width = slots(random);
    const Second end = std::min(kWindow.to, start + 1 + static_cast<Second>(seconds(random)));
    for (Second now = start; now < end; ++now) {
      demand.add(now, std::llround(width * waver(random)) * kMsPerSlot);
    }
  }
  return demand;
}

struct Plain {
  Limits limits;
  Autoscaler autoscaler;
  int64_t backlog = 0;
  int64_t asked = 0;

  int64_t serve(Second now, int64_t recorded, int64_t borrowed) {
    const int64_t unmet = std::max<int64_t>(0, backlog + recorded - limits.baseline - borrowed);
    backlog = std::max<int64_t>(0, unmet - limits.autoscale);
    return autoscaler.step(now, unmet * kMsPerSlot, limits.autoscale, limits.fluid);
  }
};

using Series = std::vector<std::vector<int32_t>>;  // whole slots, by reservation and second

Screening plain_alone(const Series& series, const Candidate& candidate) {
  Plain plain{candidate.reservations[0]};
  int64_t billed = 0;
  for (Second now = 0; now < kWindow.to; ++now) billed += plain.serve(now, series[0][now], 0);
  return {static_cast<double>(billed), 0, static_cast<double>(plain.backlog)};
}

// The most that any one borrower gets.
int64_t fair_share(const std::vector<Plain>& members, int64_t idle) {
  for (int64_t share = 0, before = -1;;) {
    int64_t rest = idle;
    int64_t wanting = 0;
    for (const Plain& member : members) {
      member.asked > share ? ++wanting : rest -= member.asked;
    }
    if (wanting == 0 || wanting == before) return share;
    before = wanting;
    share = rest / wanting;
  }
}

Screening plain_sharing(const Series& series, const Candidate& candidate) {
  std::vector<Plain> members;
  members.reserve(series.size());
  for (const Limits& limits : candidate.reservations) members.push_back({limits});
  int64_t billed = 0;
  int64_t borrowed = 0;
  for (Second now = 0; now < kWindow.to; ++now) {
    int64_t idle = candidate.spare_slots;
    int64_t asked = 0;
    for (size_t i = 0; i < members.size(); ++i) {
      const int64_t excess = members[i].backlog + series[i][now] - members[i].limits.baseline;
      idle += std::max<int64_t>(0, -excess);
      asked += members[i].asked = std::max<int64_t>(0, excess);
    }
    const int64_t share = asked > idle ? fair_share(members, idle) : asked;
    for (size_t i = 0; i < members.size(); ++i) {
      const int64_t granted = std::min(members[i].asked, share);
      billed += members[i].serve(now, series[i][now], granted);
      borrowed += granted;
    }
  }
  Screening result{static_cast<double>(billed), static_cast<double>(borrowed)};
  for (const Plain& member : members) result.unserved += static_cast<double>(member.backlog);
  return result;
}

template <typename Run>
double median_cpu_seconds(Run run) {
  std::vector<double> seconds;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const std::clock_t start = std::clock();
    run();
    seconds.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::ranges::sort(seconds);
  return seconds[kRepeats / 2];
}

// Ceilings run from near the mean demand, which saturates, to above most peaks.
std::vector<Candidate> make_candidates(size_t count, size_t reservations, std::mt19937& random) {
  const auto steps = [&](int64_t least, int64_t most) {
    return kSlotStep * std::uniform_int_distribution(least, most)(random);
  };
  std::vector<Candidate> candidates(count);
  for (Candidate& candidate : candidates) {
    for (size_t i = 0; i < reservations; ++i) {
      candidate.reservations.push_back({.baseline = steps(1, 7),
                                        .autoscale = steps(5, 14),
                                        .borrows = reservations > 1,
                                        .fluid = random() % 2 == 0});
    }
  }
  return candidates;
}

bool measure(std::string_view title, size_t reservations, size_t candidate_count) {
  std::mt19937 random(1);
  std::vector<Demand> demands(reservations);
  ScreenedPool pool{.windows = WindowSet(kWindow)};
  Series series;
  for (Demand& demand : demands) {
    demand = make_demand(random);
    pool.demands.push_back(&demand);
    std::vector<int32_t>& slots = series.emplace_back(kWindow.to);
    for (Second now = 0; now < kWindow.to; ++now) slots[now] = demand.slot_ms(now) / 1000;
  }
  const std::vector<Candidate> candidates = make_candidates(candidate_count, reservations, random);
  const double millions = static_cast<double>(candidate_count * kWindow.to) / 1e6;

  std::vector<Screening> expected(candidate_count);
  const double plain_seconds = median_cpu_seconds([&] {
    for (size_t i = 0; i < candidate_count; ++i) {
      expected[i] = (reservations > 1 ? plain_sharing : plain_alone)(series, candidates[i]);
    }
  });
  fmt::print("{}\n  {:<8}{:8.0f} million candidate-seconds a second\n", title, "scalar",
             millions / plain_seconds);
  bool all_same = true;
  for (const int64_t target : {HWY_AVX2, HWY_AVX3, HWY_NEON}) {
    if ((hwy::SupportedTargets() & target) == 0) continue;
    hwy::SetSupportedTargetsForTest(target);
    std::vector<Screening> results;
    const double seconds = median_cpu_seconds([&] { results = screen(pool, candidates); });
    hwy::SetSupportedTargetsForTest(0);
    fmt::print("  {:<8}{:8.0f}  {:5.1f} times, {} results\n",
               target == HWY_AVX3 ? "AVX-512" : hwy::TargetName(target), millions / seconds,
               plain_seconds / seconds, results == expected ? "same" : "DIFFERENT");
    all_same = all_same && results == expected;
  }
  return all_same;
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  const bool alone = measure("One reservation", 1, 256);
  const bool sharing = measure("A pool of six that borrows and saturates", 6, 32);
  return alone && sharing ? 0 : 1;
}
