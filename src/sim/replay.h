#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/delays.h"
#include "sim/load.h"
#include "sim/slot_pool.h"

namespace slotwise::sim {

// A time of steady settings. The stretches of a replay follow each other without gaps, and each
// reservation has the same place in all of them.
struct Stretch {
  Window window;
  std::shared_ptr<const PoolSettings> settings;
};

// Cuts the stretches at these times too.
std::vector<Stretch> cut_at(const std::vector<Stretch>& stretches, std::vector<Second> times);

enum class Replay : uint8_t {
  full,
  trial,    // as full, but a reservation's delays are unknown once a job is far too late
  delays,   // as trial, without usage: it skips every minute in which no job can be late
  warm_up,  // recorded use was all served, so nothing waits
};

struct Usage {
  int64_t used_ms = 0;
  int64_t borrowed_ms = 0;
  int64_t autoscale_slot_seconds = 0;

  Usage& operator+=(const Usage& other);
};

// What became of one reservation.
struct Outcome {
  std::vector<Usage> by_stretch;
  Usage overtime;           // late work runs on after the last stretch, under its settings
  int64_t unserved_ms = 0;  // work that found no slots even then
  bool cut_a_hold = false;  // fluid scaling let go of slots that would have been held
  Delays delays;

  Usage total() const;
};

// The time just before a replay, with the reservations in the same places. The autoscalers start as
// it leaves them, and no work is carried over.
struct WarmUp {
  std::vector<const Load*> loads;
  std::vector<Stretch> stretches;
};

// Replays the reservations at `places`, and gives their outcomes in that order. If any reservation
// of the pool may borrow, all must be among them. `loads` has one for each place.
std::vector<Outcome> replay_together(std::span<const Load* const> loads,
                                     std::span<const Stretch> stretches,
                                     std::span<const size_t> places, Replay kind,
                                     const WarmUp& warm_up = {});

// The places that must be replayed together: all if any may borrow, else each alone.
std::vector<std::vector<size_t>> coupled_places(std::span<const Stretch> stretches);

// Replays a whole pool, on several cores where it can.
std::vector<Outcome> replay(std::span<const Load* const> loads, std::span<const Stretch> stretches,
                            Replay kind, const WarmUp& warm_up = {});

}  // namespace slotwise::sim
