#include "model/use_estimate.h"

#include <simdjson.h>

#include <algorithm>
#include <span>
#include <tuple>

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

// Reads a curve at the end of one second after another, rounding down. Between two samples each
// step is the same fraction, so only the first needs a division.
class CurveWalk {
 public:
  explicit CurveWalk(std::span<const Sample> curve) : curve_(curve) {}

  int64_t slot_ms_until(Micros time) {
    if (time >= next_sample_) return jump_to(time);
    rest_ += step_rest_;
    const bool carries = rest_ >= span_;
    rest_ -= carries ? span_ : 0;
    return slot_ms_ += step_slot_ms_ + (carries ? 1 : 0);
  }

 private:
  int64_t jump_to(Micros time) {
    const auto after = std::ranges::upper_bound(curve_, time, {}, &Sample::time);
    if (after == curve_.end()) return curve_.back().slot_ms;
    const Sample& before = *std::prev(after);
    next_sample_ = after->time;
    span_ = after->time - before.time;
    const auto part = [&](Micros length) {
      const __int128 scaled = static_cast<__int128>(after->slot_ms - before.slot_ms) * length;
      const __int128 whole = scaled / span_;
      return std::pair(static_cast<int64_t>(whole), static_cast<int64_t>(scaled - whole * span_));
    };
    std::tie(step_slot_ms_, step_rest_) = part(std::min(kMicrosPerSecond, span_));
    std::tie(slot_ms_, rest_) = part(time - before.time);
    return slot_ms_ += before.slot_ms;
  }

  std::span<const Sample> curve_;
  Micros next_sample_ = 0;
  Micros span_ = 1;  // between the two samples, and the denominator of both rests
  int64_t slot_ms_ = 0;
  int64_t rest_ = 0;
  int64_t step_slot_ms_ = 0;
  int64_t step_rest_ = 0;
};

}  // namespace

[[gnu::flatten]] void estimate_seconds(const Job& job, Micros until,
                                       std::vector<JobSecond>& seconds) {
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
  for (Second second = to_second(created); second < to_second(start); ++second) {
    seconds.emplace_back(second, 0, JobState::pending);
  }
  if (only_waited) return;

  thread_local std::vector<Sample> curve;
  cumulative_use(job, start, end, curve);
  CurveWalk walk(curve);
  int64_t spread_slot_ms = 0;
  for (Second second = to_second(start); second == to_second(start) || to_micros(second) < end;
       ++second) {
    const Micros second_end = to_micros(second + 1);
    const int64_t slot_ms = walk.slot_ms_until(second_end) - spread_slot_ms;
    spread_slot_ms += slot_ms;
    // As in JOBS_TIMELINE, the state is that at the second's end.
    const bool ended = !unfinished && end < second_end;
    seconds.emplace_back(second, slot_ms, ended ? JobState::done : JobState::running);
  }
}

}  // namespace slotwise
