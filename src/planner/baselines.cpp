#include "planner/baselines.h"

#include <algorithm>
#include <cmath>

#include "planner/bounds.h"

namespace slotwise::planner {
namespace {

// Borrowed slots are free but can be reclaimed. Counting them as a trifle breaks ties in favour of
// giving a baseline to the reservation that uses it.
constexpr double kBorrowingPenalty = 1e-4;
// Likewise a reservation keeps the baseline that it has, unless taking it away really saves.
constexpr double kLoweringPenalty = 0.01;
// Above this replay work, a pool that shares slots is searched on a sample first.
constexpr int64_t kWorthSampling = 5'000'000;
constexpr double kLeastGain = 1e-9;
constexpr size_t kTransferEnds = 3;  // the most promising givers and takers are paired

struct Move {
  size_t place = 0;
  int64_t slots = 0;
  double cost = 0;
  double autoscale_cost = 0;
};

class Descent {
 public:
  Descent(Trials& trials, const Tariff& tariff, const Sizes& start, bool sampled)
      : trials_(&trials),
        tariff_(&tariff),
        bounds_(Bounds::of(trials)),
        start_(start),
        today_(trials.sizes_today()),
        sampled_(sampled) {}

  Sizes run(const Sizes& from, Reach reach) {
    best_ = from;
    best_cost_ = costs({from}).front();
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

  std::vector<Move> single_moves(std::span<const int64_t> steps) {
    std::vector<Move> moves;
    std::vector<Sizes> candidates;
    for (size_t place = 0; place < best_.size(); ++place) {
      if (!bounds_[place].has_free_baseline()) continue;
      for (const int64_t step : steps) {
        for (const int64_t slots : {step, -step}) {
          const int64_t baseline = best_[place].baseline + slots;
          if (baseline < 0 || (slots > 0 && baseline > bounds_[place].peak_slots())) continue;
          moves.push_back({place, slots});
          candidates.push_back(moved(best_, moves.back()));
        }
      }
    }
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
  bool sampled_;
  double best_cost_ = 0;
};

}  // namespace

Sizes fit_baselines(Trials& trials, const Tariff& tariff, const Sizes& start, Reach reach) {
  if (start.empty()) return start;
  const bool samples =
      reach == Reach::far && trials.sets()[0].size() > 1 && trials.replay_work() > kWorthSampling;
  if (!samples) return Descent(trials, tariff, start, false).run(start, reach);
  const Sizes rough = Descent(trials, tariff, start, true).run(start, reach);
  return Descent(trials, tariff, start, false).run(rough, Reach::near);
}

}  // namespace slotwise::planner
