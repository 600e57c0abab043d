#pragma once

#include <array>
#include <optional>
#include <vector>

#include "demo/organization.h"
#include "demo/workload.h"

namespace slotwise::demo {

// A query reads, joins, aggregates and writes, in that order.
enum Step : uint8_t { kInput, kJoin, kAggregate, kOutput, kSteps };

struct Phase {
  double slots = 0;  // wanted
  int64_t work_ms = 0;
  int64_t straggler_ms = 0;  // the last of the work, which a few workers are left to do
  int64_t done_ms = 0;
  Window window;  // when it ran
  Second starved_seconds = 0;
};

// A task as it passes through the scheduler.
class Run {
 public:
  Run(const Submission& from, size_t position, const Reservation* assigned, Second now,
      uint64_t seed);

  const Task& task() const { return submission->tasks[index]; }
  const Query& query() const { return *task().query; }
  bool needs_slots() const { return left_ms_ > 0; }
  bool is_last() const;  // nothing of its submission follows it

  int64_t wanted_ms();  // in the coming second
  void advance(Second now, int64_t wanted, int64_t granted);

  const Submission* submission;
  size_t index;
  const Reservation* reservation;
  Second created;
  std::optional<Second> started;
  std::optional<Second> ended;  // its last second
  std::array<Phase, kSteps> phases;
  std::vector<JobSecond> seconds;  // from its start

 private:
  Random random_;
  size_t step_ = kInput;
  int64_t left_ms_ = 0;
  double swell_ = 1;
};

}  // namespace slotwise::demo
