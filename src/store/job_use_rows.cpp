#include "store/job_use_rows.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "model/use_estimate.h"

namespace slotwise::store {
namespace {

// For an export without the `state` column.
JobState infer_state(const Job& job, const JobSecond& used) {
  const Micros second_end = to_micros(used.second + 1);
  if (job.end_time && *job.end_time < second_end) return JobState::done;
  const bool started = used.slot_ms > 0 || (job.start_time && *job.start_time < second_end);
  return started ? JobState::running : JobState::pending;
}

}  // namespace

// Of two sightings of a second, the one with more use wins, so that order does not matter.
void UseRows::merge_repeats(RowCounts& counts) {
  const auto rank = [](const Sighting& sighting) {
    return std::tuple(sighting.used.second, -sighting.used.slot_ms,
                      -static_cast<int>(sighting.used.state), sighting.run->reservation_id.empty(),
                      !sighting.used.runnable_units, !sighting.run->stored);
  };
  std::ranges::sort(sightings_, {}, rank);
  auto kept = sightings_.begin();
  for (auto first = sightings_.begin(); first != sightings_.end(); ++kept) {
    *kept = *first;
    bool was_stored = false;
    for (; first != sightings_.end() && first->used.second == kept->used.second; ++first) {
      was_stored |= first->run->stored;
      counts.known += first->run->stored ? 0 : 1;
    }
    if (kept->run->stored) continue;
    --counts.known;
    ++(was_stored ? counts.updated : counts.added);
  }
  sightings_.erase(kept, sightings_.end());
}

UseRow& UseRows::row_for(std::string_view reservation_id, Second second) {
  const Second period = floor_to(second, kQuarterHour);
  for (UseRow& row : std::span(rows_).first(row_count_) | std::views::reverse) {
    if (row.period != period) break;
    if (row.reservation_id == reservation_id) return row;
  }
  if (row_count_ == rows_.size()) rows_.emplace_back();
  UseRow& row = rows_[row_count_++];
  row.period = period;
  row.slot_ms = 0;
  row.estimated = estimated_;
  row.seconds.restart(period);
  return row;
}

void UseRows::add(std::string_view reservation_id, const JobSecond& used) {
  // The seconds of a run share their reservation's address, which is quicker to compare than text.
  if (last_row_ == nullptr || used.second >= last_row_->period + kQuarterHour ||
      reservation_id.data() != last_row_->reservation_id.data()) {
    last_row_ = &row_for(reservation_id, used.second);
    last_row_->reservation_id = reservation_id;
  }
  last_row_->slot_ms += used.slot_ms;
  last_row_->seconds.add(used);
}

void UseRows::add_estimate(std::string_view reservation_id) {
  UseRow* row = nullptr;
  for (const SteadySeconds& steady : estimate_) {
    if (row == nullptr || steady.window.from >= row->period + kQuarterHour) {
      row = &row_for(reservation_id, steady.window.from);
      row->reservation_id = reservation_id;
    }
    row->seconds.add(steady);
    row->slot_ms += steady.total_slot_ms();
  }
}

void UseRows::clear() {
  row_count_ = 0;
  last_row_ = nullptr;
}

[[gnu::flatten]] void UseRows::build(const BatchJob& entry, Micros now,
                                     RowCounts& timeline_counts) {
  const Job& job = entry.job;
  clear();
  estimated_ = entry.runs.empty();
  if (estimated_) {
    estimate_seconds(job, std::min(now, to_micros(entry.seen_until)), estimate_);
    add_estimate(job.reservation_id);
    return;
  }

  const bool names_reservation = std::ranges::any_of(
      entry.runs, [](const SecondRun& run) { return !run.reservation_id.empty(); });
  const auto add_seen = [&](const SecondRun& run, JobSecond used) {
    if (used.state == JobState::unknown) used.state = infer_state(job, used);
    // A queued second may not name its reservation yet, and an export may lack the column.
    const bool unnamed = run.reservation_id.empty() && (!names_reservation || used.slot_ms == 0);
    add(unnamed ? job.reservation_id : run.reservation_id, used);
  };

  // Most jobs' seconds come once each and in order, and need no sorting.
  Second latest = -kForever;
  int64_t added = 0;
  for (const SecondRun& run : entry.runs) {
    for_each_job_second(run.packed, run.period, [&](const JobSecond& used) {
      latest = used.second > latest ? used.second : kForever;
      if (latest != kForever) add_seen(run, used);
      added += run.stored ? 0 : 1;
    });
  }
  if (latest != kForever) {
    timeline_counts.added += added;
    return;
  }

  clear();
  sightings_.clear();
  for (const SecondRun& run : entry.runs) {
    for_each_job_second(run.packed, run.period,
                        [&](const JobSecond& used) { sightings_.push_back({used, &run}); });
  }
  merge_repeats(timeline_counts);
  for (const auto& [used, run] : sightings_) add_seen(*run, used);
}

int64_t UseRows::slot_ms() const {
  int64_t total = 0;
  for (const UseRow& row : rows()) total += row.slot_ms;
  return total;
}

Window UseRows::window() const {
  return rows().empty() ? Window{}
                        : Window{rows().front().period, rows().back().period + kQuarterHour};
}

}  // namespace slotwise::store
