#include "planner/routing.h"

#include <algorithm>
#include <functional>
#include <span>

#include "base/text.h"
#include "model/reservation_id.h"

namespace slotwise::planner {
namespace {

constexpr Second kAssignmentDelay = 5 * kMinute;  // until BigQuery follows a change
constexpr Second kLongestQuery = 6 * kHour;       // a longer job has an assignment of another type
constexpr Second kRenameTime = kHour;             // between a deletion and its creation
// A project that runs this much less elsewhere has stopped its work rather than moved it.
constexpr double kLeastMovedShare = 0.1;

const std::string kNoReservation;

const std::string& target_of(const AssignmentSpan& span) {
  return to_lower(reservation_name(span.reservation_id)) == "none" ? kNoReservation
                                                                   : span.reservation_id;
}

// The assignments that may apply to one stream.
class Assignments {
 public:
  Assignments(const Stream& stream, std::span<const AssignmentSpan* const> all) {
    for (const AssignmentSpan* span : all) {
      if (span->job_type != (stream.is_pipeline ? "PIPELINE" : "QUERY")) continue;
      if (span->assignee_type != "PROJECT") {
        inherited_.push_back(span);
      } else if (span->assignee_id == stream.project) {
        own_.push_back(span);
      }
    }
  }

  // Null if there is none, or it cannot be told: folders and principals have assignments too.
  const AssignmentSpan* at(Second time) const {
    for (const auto* spans : {&own_, &inherited_}) {
      const AssignmentSpan* found = nullptr;
      for (const AssignmentSpan* span : *spans) {
        if (!span->window.contains(time)) continue;
        if (found != nullptr || span->assignee_type == "FOLDER") return nullptr;
        found = span;
      }
      if (found != nullptr) return found;
    }
    return nullptr;
  }

  bool any_at(Second time) const {
    const auto holds = [&](const AssignmentSpan* span) { return span->window.contains(time); };
    return std::ranges::any_of(own_, holds) || std::ranges::any_of(inherited_, holds);
  }

  // When the stream's assignment last changed; 0 if that is not on record.
  Second changed(Second today) const {
    const AssignmentSpan* now = at(today);
    Second latest = now != nullptr ? now->window.from : 0;
    if (now != nullptr && now->assignee_type == "PROJECT") return latest;
    for (const AssignmentSpan* span : own_) {
      if (span->window.contains(today)) return 0;
      if (span->window.to <= today) latest = std::max(latest, span->window.to);
    }
    return latest;
  }

 private:
  std::vector<const AssignmentSpan*> own_;
  std::vector<const AssignmentSpan*> inherited_;
};

std::span<const Work> starting_from(const std::vector<Work>& works, Second time) {
  return {std::ranges::lower_bound(works, time, {}, [](auto& work) { return work.time.from; }),
          works.end()};
}

double total_ms(std::span<const Work> works) {
  double slot_ms = 0;
  for (const Work& work : works) slot_ms += static_cast<double>(work.slot_ms);
  return slot_ms;
}

class Router {
 public:
  Router(std::string_view location, const CapacityHistory& capacity, const WindowSet& covered,
         Second today)
      : location_(location), capacity_(&capacity), covered_(&covered), today_(today) {
    for (const AssignmentSpan& span : capacity.assignments) {
      if (span.location == location) assignments_.push_back(&span);
    }
  }

  // The latest place comes first, so that work can follow a project through several moves.
  void route_stream(const Stream& stream, WorkByPlace& places) const {
    const Assignments assignments(stream, assignments_);
    std::vector<WorkByPlace::value_type*> by_last;
    for (auto& place : places) by_last.push_back(&place);
    std::ranges::sort(by_last, std::greater(),
                      [](auto* place) { return place->second.back().time.from; });
    for (auto* place : by_last) route_place(assignments, places, place->first, place->second);
  }

  // Projects that have run nothing since their reservation was deleted follow the others.
  void route_orphans(Streams& streams) const {
    std::map<std::string, std::map<std::string_view, std::pair<int64_t, const std::string*>>> taken;
    std::map<std::string, std::vector<Work*>> orphans;
    for (auto& [stream, places] : streams) {
      for (auto& [id, works] : places) {
        if (!is_gone(id)) continue;
        for (Work& work : works) {
          if (work.moves_to == nullptr) {
            orphans[id].push_back(&work);
            continue;
          }
          auto& [slot_ms, target] = taken[id][*work.moves_to];
          slot_ms += work.slot_ms;
          target = work.moves_to;
        }
      }
    }
    for (const auto& [id, works] : orphans) {
      const std::string* heir = recorded_heir(*capacity_->find(id));
      if (heir == nullptr && taken.contains(id)) {
        heir = std::ranges::max_element(taken[id], {}, [](auto& one) {
                 return one.second.first;
               })->second.second;
      }
      for (Work* work : works) work->moves_to = heir;
    }
  }

 private:
  bool is_gone(const std::string& id) const {
    const ReservationHistory* reservation = capacity_->find(id);
    return reservation != nullptr && !reservation->spans.empty() &&
           reservation->settings_at(today_) == nullptr;
  }

  void route_place(const Assignments& assignments, const WorkByPlace& places, const std::string& id,
                   std::vector<Work>& works) const {
    const AssignmentSpan* now = assignments.at(today_);
    // Such a record explains no move, but it may be stale, or all jobs may name a reservation now.
    const bool is_moot = now != nullptr && (target_of(*now) == id || is_gone(target_of(*now)));
    if (is_moot) now = nullptr;
    const Second changed = is_moot ? 0 : assignments.changed(today_);
    const auto* next = next_place(places, id, changed);
    const std::string* target = nullptr;
    if (now != nullptr) {
      target = &target_of(*now);
    } else if (next != nullptr) {
      const std::string* onwards = next->second.back().moves_to;
      target = onwards != nullptr ? onwards : &next->first;
    } else if (changed > 0 && !assignments.any_at(today_)) {
      target = &kNoReservation;
    }
    if (target == nullptr || *target == id || is_gone(*target)) return;

    const bool gone = is_gone(id);
    const bool stopped =
        (now != nullptr && works.back().time.from < changed + kAssignmentDelay) ||
        (next != nullptr &&
         has_left(works, next->second, !is_moot && is_expected(*target, now, works)));
    for (Work& work : works) {
      const AssignmentSpan* then = assignments.at(work.time.from);
      const auto sent_it_here = [&](const AssignmentSpan* span) {
        return span != nullptr && target_of(*span) == id;
      };
      bool moves = stopped;
      if (sent_it_here(then) || sent_it_here(assignments.at(work.time.from - kAssignmentDelay))) {
        moves |= work.time.to <= changed + kLongestQuery;
      } else if (then != nullptr && then->window.from > 0) {
        moves = false;  // it named its own reservation, and would again
      }
      if (moves || gone) work.moves_to = target;
    }
  }

  // Where most of the stream ran after it last started a job in `id`, or after its assignment
  // changed.
  const WorkByPlace::value_type* next_place(const WorkByPlace& places, const std::string& id,
                                            Second changed) const {
    const Second last = places.at(id).back().time.from;
    const Second from = changed > 0 ? std::min(last, changed) : last;
    const WorkByPlace::value_type* next = nullptr;
    double most_ms = 0;
    for (const auto& place : places) {
      if (place.first == id) continue;
      const double slot_ms = total_ms(starting_from(place.second, from));
      if (slot_ms <= most_ms) continue;
      most_ms = slot_ms;
      next = &place;
    }
    return next;
  }

  // Whether any record makes a move to `target` likely.
  bool is_expected(const std::string& target, const AssignmentSpan* now,
                   const std::vector<Work>& works) const {
    if (now != nullptr) return true;
    const Second first = works.front().time.from;
    const ReservationHistory* reservation = capacity_->find(target);
    return (reservation != nullptr && !reservation->spans.empty() &&
            reservation->spans.front().window.from > first) ||
           std::ranges::any_of(assignments_, [&](const AssignmentSpan* span) {
             return span->assignee_type == "FOLDER" && span->window.from > first &&
                    target_of(*span) == target;
           });
  }

  // Jobs may name their own reservation, so a project can take turns between two. It has left one
  // that had it alone, and that has since been without it for longer than ever before.
  bool has_left(const std::vector<Work>& works, const std::vector<Work>& later,
                bool expected) const {
    Second longest_pause = 0;
    Second end = works.front().time.to;
    for (const Work& work : works) {
      if (work.time.from > end)
        longest_pause = std::max(longest_pause, covered_->seconds_in({end, work.time.from}));
      end = std::max(end, work.time.to);
    }
    const Second silence = covered_->seconds_in({end, kForever});
    if (silence <= longest_pause) return false;

    const std::span<const Work> after = starting_from(later, works.back().time.from - kHour);
    const size_t before = later.size() - after.size();
    if (expected && before == 0) return true;
    const Second first = works.front().time.from;
    const Second alone_from = before > 0 ? std::max(first, later[before - 1].time.to) : first;
    const double rate_before = total_ms(works) / static_cast<double>(end - first);
    // Less than a week on both sides may be a weekly turn, such as the weekend's.
    const auto [shorter, longer] = std::minmax({end - alone_from, silence});
    return shorter >= kDay && longer >= 7 * kDay &&
           total_ms(after) >= kLeastMovedShare * rate_before * static_cast<double>(silence);
  }

  // The reservation that has its folder or organization now, or that was created in its stead.
  const std::string* recorded_heir(const ReservationHistory& deleted) const {
    for (const AssignmentSpan* old : assignments_) {
      if (old->reservation_id != deleted.id || old->assignee_type == "PROJECT") continue;
      for (const AssignmentSpan* span : assignments_) {
        if (span->window.contains(today_) && span->assignee_id == old->assignee_id &&
            span->job_type == old->job_type && !is_gone(span->reservation_id)) {
          return &target_of(*span);
        }
      }
    }
    const std::string* heir = nullptr;
    for (const ReservationHistory& other : capacity_->reservations) {
      if (other.location != location_ || other.settings_at(today_) == nullptr ||
          std::abs(other.spans.front().window.from - deleted.spans.back().window.to) > kRenameTime)
        continue;
      if (heir != nullptr) return nullptr;
      heir = &other.id;
    }
    return heir;
  }

  std::string_view location_;
  const CapacityHistory* capacity_;
  const WindowSet* covered_;
  Second today_;
  std::vector<const AssignmentSpan*> assignments_;
};

}  // namespace

void route(Streams& streams, std::string_view location, const CapacityHistory& capacity,
           const WindowSet& covered, Second today) {
  const Router router(location, capacity, covered, today);
  for (auto& [stream, places] : streams) router.route_stream(stream, places);
  router.route_orphans(streams);
}

}  // namespace slotwise::planner
