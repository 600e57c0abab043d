#include "demo/scheduler.h"

#include <algorithm>
#include <utility>

namespace slotwise::demo {
namespace {

using Lane = Scheduler::Lane;

constexpr int64_t kOnDemandSlots = 2000;

std::string_view project_of(const Run& run) { return run.query().project; }

void start_queued(Lane& lane, Second now) {
  const size_t limit = lane.reservation ? lane.reservation->target_job_concurrency : 0;
  while (!lane.queued.empty() && (limit == 0 || lane.running.size() < limit)) {
    const auto next = sim::next_to_start(lane.queued, lane.running, project_of);
    next->started = now;
    const auto place = std::ranges::upper_bound(lane.running, project_of(*next), {}, project_of);
    lane.running.insert(place, std::move(*next));
    lane.queued.erase(next);
  }
}

sim::Claim gather_wants(Lane& lane, size_t place) {
  sim::Claim claim{.reservation = place, .projects = 0};
  lane.shares.clear();
  std::string_view project;
  for (Run& run : lane.running) {
    if (std::exchange(project, project_of(run)) != project_of(run)) ++claim.projects;
    lane.shares.push_back({static_cast<uint32_t>(claim.projects), run.wanted_ms()});
    claim.wanted_ms += lane.shares.back().wanted;
  }
  return claim;
}

}  // namespace

Scheduler::Scheduler(const std::vector<const Reservation*>& reservations, int64_t committed_slots,
                     RunVisitor finished)
    : settings_{.committed_slots = committed_slots}, finished_(std::move(finished)) {
  for (const Reservation* reservation : reservations) lanes_.push_back({reservation});
}

bool Scheduler::submit(const Submission& submission, const Reservation* reservation) {
  const auto lane = std::ranges::find(lanes_, reservation, &Lane::reservation);
  if (lane == lanes_.end()) return false;
  arrivals_.emplace(submission.time, Arrival{&submission, 0, &*lane});
  return true;
}

void Scheduler::run_minute(Window minute) {
  configure(minute.from);
  for (Lane& lane : lanes_) lane.levels.fill(0);
  for (Second now = minute.from; now < minute.to; ++now) {
    if (is_idle()) {
      now = arrivals_.empty() ? kForever : arrivals_.begin()->first;
      if (now >= minute.to) return;
    }
    admit_arrivals(now);
    run_second(now);
  }
}

void Scheduler::configure(Second time) {
  static const ReservationSettings kGooglesOwn{.slot_capacity = kOnDemandSlots};
  bool changed = false;
  settings_.reservations.resize(lanes_.size());
  for (size_t place = 0; place < lanes_.size(); ++place) {
    const Reservation* reservation = lanes_[place].reservation;
    const ReservationSettings& settings =
        reservation ? reservation->settings_at(time) : kGooglesOwn;
    if (settings_.reservations[place].settings == settings) continue;
    settings_.reservations[place].settings = settings;
    changed = true;
  }
  if (changed) pool_.configure(settings_);
}

bool Scheduler::is_idle() const {
  return claims_.empty() &&
         std::ranges::all_of(lanes_, [](const Lane& lane) { return lane.queued.empty(); });
}

void Scheduler::admit_arrivals(Second now) {
  while (!arrivals_.empty() && arrivals_.begin()->first <= now) {
    const auto [submission, index, lane] = arrivals_.extract(arrivals_.begin()).mapped();
    Run run(*submission, index, lane->reservation, now, random_.bits());
    if (run.needs_slots()) {
      lane->queued.push_back(std::move(run));
      continue;
    }
    run.started = run.ended = now;
    run.seconds.push_back({now, 0, JobState::done});
    finish(run, *lane);
  }
}

void Scheduler::run_second(Second now) {
  claims_.clear();
  for (size_t place = 0; place < lanes_.size(); ++place) {
    Lane& lane = lanes_[place];
    if (!lane.queued.empty()) start_queued(lane, now);
    if (lane.running.empty() && pool_.autoscale_slots(place) == 0) continue;
    claims_.push_back(gather_wants(lane, place));
  }
  pool_.step(now, claims_);
  for (const sim::Claim& claim : claims_) {
    Lane& lane = lanes_[claim.reservation];
    lane.levels[now % kMinute] = claim.autoscale_slots;
    fair_.share(claim.served_ms, lane.shares);
    bool any_ended = false;
    for (size_t job = 0; job < lane.running.size(); ++job) {
      Run& run = lane.running[job];
      run.advance(now, lane.shares[job].wanted, lane.shares[job].granted);
      if (run.ended) finish(run, lane);
      any_ended |= run.ended.has_value();
    }
    if (any_ended)
      std::erase_if(lane.running, [](const Run& run) { return run.ended.has_value(); });
  }
}

void Scheduler::finish(const Run& run, Lane& lane) {
  finished_(run);
  if (run.is_last()) return;
  arrivals_.emplace(*run.ended + 1 + random_.below(3),
                    Arrival{run.submission, run.index + 1, &lane});
}

}  // namespace slotwise::demo
