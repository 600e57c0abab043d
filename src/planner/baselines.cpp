#include "planner/baselines.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "base/parallel.h"
#include "planner/bounds.h"

namespace slotwise::planner {
namespace {

// Borrowed slots are free but can be reclaimed. Counting them as a trifle breaks ties in favour of
// giving a baseline to the reservation that uses it.
constexpr double kBorrowingPenalty = 1e-4;
// Likewise a reservation keeps the baseline that it has, unless taking it away really saves.
constexpr double kLoweringPenalty = 0.01;

constexpr double kLeastGain = 1e-9;
constexpr size_t kTransferEnds = 3;  // the most promising givers and takers are paired

struct Move {
  size_t place = 0;
  int64_t slots = 0;
  double cost = 0;
  double autoscale_cost = 0;
};

// For each reservation and each step of 50 slots, the share of time for which its demand would keep
// that step autoscaled. It is a guess at what a baseline is worth, to spare trying them all.
class BusyShares {
 public:
  BusyShares(const Trials& trials, const Sizes& sizes) : shares_(sizes.size()) {
    const double second = trials.mean_slots(1);
    const auto steps = [](int64_t slot_ms) {
      return sim::slots_to_serve(slot_ms) / sim::kSlotStep;
    };
    run_in_parallel(sizes.size(), [&](size_t place) {
      const sim::Demand& demand = trials.loads()[place]->demand();
      std::vector<int64_t> seconds(steps(demand.peak_ms()) + 1);
      sim::for_each_minute(trials.covered().hull(), [&](Window minute) {
        const int32_t peak_ms = demand.minute_peak_ms(minute.from);
        if (peak_ms == 0) return;
        const sim::Demand::Minute& busy = demand.minute(minute.from);
        if (!sizes[place].fluid) seconds[steps(peak_ms)] += kMinute;
        for (uint64_t rest = sizes[place].fluid ? busy.busy : 0; rest != 0; rest &= rest - 1) {
          ++seconds[steps(busy.slot_ms[std::countr_zero(rest)])];
        }
      });
      std::vector<double>& shares = shares_[place];
      shares.resize(seconds.size());
      for (size_t step = seconds.size() - 1; step > 0; --step) {
        shares[step - 1] = shares[step] + static_cast<double>(seconds[step]) * second;
      }
    });
  }

  // What moving a baseline by `slots` saves in autoscaled slots; negative for a cut.
  double gain(size_t place, int64_t baseline, int64_t slots) const {
    const std::vector<double>& shares = shares_[place];
    const int64_t end =
        std::min(std::max(baseline, baseline + slots) / sim::kSlotStep, std::ssize(shares));
    double sum = 0;
    for (int64_t step = std::min(baseline, baseline + slots) / sim::kSlotStep; step < end; ++step) {
      sum += shares[step];
    }
    return slots > 0 ? sum : -sum;
  }

  int64_t slots_busier_than(size_t place, double share) const {
    return sim::kSlotStep *
           std::ranges::count_if(shares_[place], [&](double busy) { return busy > share; });
  }

 private:
  std::vector<std::vector<double>> shares_;
};

class Descent {
 public:
  Descent(Trials& trials, const Tariff& tariff, const Sizes& start, const BusyShares* busy,
          bool sampled)
      : trials_(&trials),
        tariff_(&tariff),
        bounds_(Bounds::of(trials)),
        start_(start),
        today_(trials.sizes_today()),
        busy_(busy),
        sampled_(sampled) {}

  Sizes run(const Sizes& from, Reach reach) {
    best_ = from;
    best_cost_ = costs({from}).front();
    if (busy_ != nullptr && reach == Reach::far) try_equally_busy();
    int64_t peak_slots = 0;
    for (const Bounds& bounds : bounds_) peak_slots = std::max(peak_slots, bounds.peak_slots());
    for (const Size& size : start_) peak_slots = std::max(peak_slots, size.baseline);
    std::vector<int64_t> steps{sim::kSlotStep};
    while (steps.back() * 2 <= peak_slots) steps.push_back(steps.back() * 2);

    // As many step sizes at once as fill the lanes.
    const size_t at_once = std::max<size_t>(1, sim::kMostLanes / 2 / trials_->sets()[0].size());
    if (reach == Reach::near) steps.resize(std::min(steps.size(), at_once));
    for (size_t end = steps.size(); end > 0; end -= std::min(end, at_once)) {
      const size_t first = end - std::min(end, at_once);
      while (improve(std::span(steps).subspan(first, std::min(at_once, steps.size() - first)))) {
      }
    }
    return best_;
  }

 private:
  Sizes moved(Sizes sizes, const Move& move) const {
    Size& size = sizes[move.place];
    size =
        bounds_[move.place].fit(size.baseline + move.slots, start_[move.place].total(), size.fluid);
    return sizes;
  }

  double fixed_cost(const Sizes& sizes) const {
    return tariff_->hourly_cost(trials_->billed_baseline(sizes));
  }

  std::vector<double> costs(const std::vector<Sizes>& candidates) {
    const std::vector<sim::Screening> screened = trials_->screen(candidates, *tariff_, sampled_);
    std::vector<double> hourly(candidates.size());
    for (size_t i = 0; i < candidates.size(); ++i) {
      const double slot_seconds =
          screened[i].autoscale + screened[i].unserved + screened[i].borrowed * kBorrowingPenalty;
      double slots = trials_->mean_slots(slot_seconds);
      for (size_t place = 0; place < today_.size(); ++place) {
        const int64_t lowered = today_[place].baseline - candidates[i][place].baseline;
        if (lowered > 0) slots += static_cast<double>(lowered) * kLoweringPenalty;
      }
      hourly[i] = fixed_cost(candidates[i]) + slots * tariff_->payg_slot_hour;
    }
    return hourly;
  }

  // Baselines that are all in use for the same share of the time, from most of it to 1%.
  void try_equally_busy() {
    std::vector<Sizes> candidates(sim::kMostLanes, best_);
    for (size_t lane = 0; lane < candidates.size(); ++lane) {
      const double share = 0.9 * std::pow(0.75, lane);
      for (size_t place = 0; place < best_.size(); ++place) {
        if (!bounds_[place].has_free_baseline()) continue;
        candidates[lane] =
            moved(std::move(candidates[lane]),
                  {place, busy_->slots_busier_than(place, share) - best_[place].baseline});
      }
    }
    take_cheapest(candidates);
  }

  // One batch of lanes. Rises and cuts take turns, and so do those that borrow and those that do
  // not, because borrowing makes a baseline worth less than it seems.
  std::vector<Move> most_promising(std::vector<Move> moves) const {
    std::ranges::stable_sort(moves, std::greater(), [&](const Move& move) {
      return busy_->gain(move.place, best_[move.place].baseline, move.slots);
    });
    std::map<std::pair<bool, bool>, size_t> seen;
    std::multimap<size_t, Move> by_turn;
    for (const Move& move : moves) {
      const bool borrows = trials_->today().reservations[move.place].settings.borrows();
      by_turn.emplace(seen[{move.slots > 0, borrows}]++, move);
    }
    moves.clear();
    for (const auto& [turn, move] : by_turn) {
      if (moves.size() < sim::kMostLanes) moves.push_back(move);
    }
    return moves;
  }

  std::vector<Move> single_moves(std::span<const int64_t> steps) {
    std::vector<Move> moves;
    for (size_t place = 0; place < best_.size(); ++place) {
      if (!bounds_[place].has_free_baseline()) continue;
      for (const int64_t step : steps) {
        for (const int64_t slots : {step, -step}) {
          const int64_t baseline = best_[place].baseline + slots;
          if (baseline < 0 || (slots > 0 && baseline > bounds_[place].peak_slots())) continue;
          moves.push_back({place, slots});
        }
      }
    }
    if (busy_ != nullptr) moves = most_promising(std::move(moves));
    std::vector<Sizes> candidates(moves.size());
    std::ranges::transform(moves, candidates.begin(),
                           [&](const Move& move) { return moved(best_, move); });
    const std::vector<double> hourly = costs(candidates);
    for (size_t i = 0; i < moves.size(); ++i) {
      moves[i].cost = hourly[i];
      moves[i].autoscale_cost = hourly[i] - fixed_cost(candidates[i]);
    }
    return moves;
  }

  // The best move, the best two of different reservations together, and so on.
  void add_joint_moves(std::vector<Move> moves, std::vector<Sizes>& candidates) const {
    std::ranges::stable_sort(moves, {}, &Move::cost);
    Sizes sizes = best_;
    for (const Move& move : moves) {
      if (move.cost >= best_cost_) break;
      if (sizes[move.place] != best_[move.place]) continue;
      sizes = moved(sizes, move);
      candidates.push_back(sizes);
    }
  }

  void add_transfers(std::vector<Move> moves, int64_t step, std::vector<Sizes>& candidates) const {
    std::ranges::stable_sort(moves, {}, &Move::autoscale_cost);
    const auto best_of = [&](int64_t slots) {
      std::vector<Move> ends;
      for (const Move& move : moves) {
        if (move.slots == slots && ends.size() < kTransferEnds) ends.push_back(move);
      }
      return ends;
    };
    for (const Move& up : best_of(step)) {
      for (const Move& down : best_of(-step)) {
        if (up.place != down.place) candidates.push_back(moved(moved(best_, up), down));
      }
    }
  }

  bool improve(std::span<const int64_t> steps) {
    const std::vector<Move> moves = single_moves(steps);
    std::vector<Sizes> candidates;
    add_joint_moves(moves, candidates);
    for (const int64_t step : steps) add_transfers(moves, step, candidates);
    return take_cheapest(std::move(candidates));
  }

  bool take_cheapest(std::vector<Sizes> candidates) {
    // Baselines that cost more than the best's whole bill cannot win.
    std::erase_if(candidates, [&](const Sizes& sizes) { return fixed_cost(sizes) >= best_cost_; });

    const std::vector<double> hourly = costs(candidates);
    const auto cheapest = std::ranges::min_element(hourly);
    if (cheapest == hourly.end() || *cheapest >= best_cost_ * (1 - kLeastGain)) return false;
    best_ = candidates[cheapest - hourly.begin()];
    best_cost_ = *cheapest;
    return true;
  }

  Trials* trials_;
  const Tariff* tariff_;
  std::vector<Bounds> bounds_;
  Sizes start_;  // gives the total sizes
  Sizes best_;
  Sizes today_;
  const BusyShares* busy_;  // null if every move is to be tried
  bool sampled_;
  double best_cost_ = 0;
};

}  // namespace

Sizes fit_baselines(Trials& trials, const Tariff& tariff, const Sizes& start, Reach reach) {
  if (start.empty()) return start;
  if (!trials.is_large_and_shared())
    return Descent(trials, tariff, start, nullptr, false).run(start, reach);
  const BusyShares busy(trials, start);
  const Sizes rough =
      reach == Reach::far ? Descent(trials, tariff, start, &busy, true).run(start, reach) : start;
  return Descent(trials, tariff, start, &busy, false).run(rough, Reach::near);
}

}  // namespace slotwise::planner
