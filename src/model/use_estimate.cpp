#include "model/use_estimate.h"

#include <simdjson.h>

#include <algorithm>
#include <span>
#include <utility>

namespace slotwise {
namespace {

// The slot time used up to a moment.
struct Sample {
  Micros time;
  int64_t slot_ms;
  auto operator<=>(const Sample&) const = default;
};

[[gnu::noinline]] std::vector<Sample> own_samples(const Job& job, Micros start, Micros end) {
  std::vector<Sample> samples;
  if (job.timeline.empty()) return samples;
  thread_local simdjson::dom::parser parser;
  simdjson::dom::array elements;
  if (parser.parse(job.timeline.data(), job.timeline.size()).get(elements) != simdjson::SUCCESS) {
    return samples;
  }
  for (const simdjson::dom::element element : elements) {
    int64_t elapsed_ms = 0;
    int64_t slot_ms = 0;
    if (element["elapsed_ms"].get(elapsed_ms) == simdjson::SUCCESS &&
        element["total_slot_ms"].get(slot_ms) == simdjson::SUCCESS) {
      elapsed_ms = std::clamp<int64_t>(elapsed_ms, 0, (end - start) / 1000);
      samples.push_back({start + elapsed_ms * 1000, slot_ms});
    }
  }
  std::ranges::sort(samples);
  return samples;
}

// From nothing at the start to the total at the end, never falling. Samples may be out of order,
// and may end below the total or, after a retry, above it.
void cumulative_use(const Job& job, Micros start, Micros end, std::vector<Sample>& curve) {
  curve.assign(1, {start, 0});
  for (const Sample& sample : own_samples(job, start, end)) {
    curve.push_back({sample.time, std::max(sample.slot_ms, curve.back().slot_ms)});
  }
  const int64_t sampled_slot_ms = curve.back().slot_ms;
  const int64_t total_slot_ms = job.total_slot_ms.value_or(sampled_slot_ms);
  if (sampled_slot_ms > total_slot_ms) {
    for (Sample& sample : curve) {
      sample.slot_ms = static_cast<int64_t>(static_cast<__int128>(sample.slot_ms) * total_slot_ms /
                                            sampled_slot_ms);
    }
  }
  curve.push_back({end, total_slot_ms});
}

// The part of a curve between two samples.
struct Slope {
  const Sample& before;
  const Sample& after;

  // The slot time that this much time takes, and the rest, in parts of the slope's length.
  std::pair<int64_t, uint64_t> rise(Micros time) const {
    const __int128 scaled = static_cast<__int128>(after.slot_ms - before.slot_ms) * time;
    const __int128 whole = scaled / length();
    return {static_cast<int64_t>(whole), static_cast<uint64_t>(scaled - whole * length())};
  }
  Micros length() const { return after.time - before.time; }
};

Second end_of_quarter(Second time) { return floor_to(time, kQuarterHour) + kQuarterHour; }

// By the end of each second, the job has used what the curve has reached, rounded down.
void spread(std::span<const Sample> curve, bool ends, std::vector<SteadySeconds>& seconds) {
  const Sample& last = curve.back();
  const Sample* after = curve.data();
  int64_t spread_slot_ms = 0;
  Second second = to_second(curve.front().time);
  while (to_micros(second + 1) < last.time) {
    // This second may hold samples. Those that follow it on the same slope hold none.
    const Micros second_end = to_micros(second + 1);
    while (after->time <= second_end) ++after;
    const Slope slope{after[-1], *after};
    const auto [risen_slot_ms, carried] = slope.rise(second_end - slope.before.time);
    const int64_t reached_slot_ms = slope.before.slot_ms + risen_slot_ms;
    seconds.emplace_back(Window{second, second + 1}, JobState::running,
                         reached_slot_ms - spread_slot_ms);
    spread_slot_ms = reached_slot_ms;
    const Window steady{second + 1, std::min(to_second(after->time - 1), end_of_quarter(second))};
    second = steady.to;
    if (steady.empty()) continue;
    const auto [slot_ms, fraction] = slope.rise(kMicrosPerSecond);
    seconds.emplace_back(steady, JobState::running, slot_ms, fraction, carried, slope.length());
    spread_slot_ms += seconds.back().total_slot_ms();
  }
  // As in JOBS_TIMELINE, the state is that at the second's end.
  const bool has_ended = ends && last.time < to_micros(second + 1);
  seconds.emplace_back(Window{second, second + 1}, has_ended ? JobState::done : JobState::running,
                       last.slot_ms - spread_slot_ms);
}

}  // namespace

[[gnu::flatten]] void estimate_seconds(const Job& job, Micros until,
                                       std::vector<SteadySeconds>& seconds) {
  const Micros created = job.creation_time.value();
  const JobState state = parse_job_state(job.state);
  const bool unfinished = state == JobState::pending || state == JobState::running;
  until = std::clamp(until, created, created + to_micros(kLongestJob));
  // A job cancelled in the queue has an end and no start, and used nothing.
  const bool only_waited = state == JobState::pending ||
                           (!unfinished && !job.start_time && job.total_slot_ms.value_or(0) == 0);
  const Micros last_known = unfinished ? until : job.end_time.value_or(created);
  const Micros start = only_waited ? last_known : job.start_time.value_or(created);
  const Micros end = std::max(start, last_known);

  seconds.clear();
  for (Second second = to_second(created); second < to_second(start);
       second = end_of_quarter(second)) {
    seconds.emplace_back(Window{second, std::min(to_second(start), end_of_quarter(second))},
                         JobState::pending);
  }
  if (only_waited) return;

  thread_local std::vector<Sample> curve;
  cumulative_use(job, start, end, curve);
  spread(curve, !unfinished, seconds);
}

}  // namespace slotwise
