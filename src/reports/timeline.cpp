#include <algorithm>
#include <array>

#include "analysis/autoscale.h"
#include "analysis/load.h"
#include "analysis/missing_columns.h"
#include "analysis/scope.h"
#include "analysis/use.h"
#include "analysis/utilization.h"
#include "model/reservation_id.h"
#include "reports/covered_use.h"
#include "reports/reports.h"
#include "reports/row_limit.h"

namespace slotwise::reports {
namespace {

using namespace analysis;

using SlotMsByReservation = std::map<std::string, std::vector<double>, std::less<>>;

Second choose_step(const Selection& selection) {
  constexpr int64_t kUsualPoints = 720;
  constexpr std::array<Second, 15> kSteps{
      1, 2, 5, 10, 30, 60, 120, 300, 900, 1800, kHour, 3 * kHour, 6 * kHour, 12 * kHour, kDay};
  const Options& options = selection.request().options;
  if (const auto step = options.duration("step")) return *step;
  const int64_t points = std::max<int64_t>(1, options.count("points").value_or(kUsualPoints));
  const Second shortest = ceil_to(selection.window.seconds(), points) / points;
  const auto* step = std::ranges::lower_bound(kSteps, shortest);
  return step != kSteps.end() ? *step : ceil_to(shortest, kDay);
}

// Use above the baseline and the autoscaled slots, second by second, where borrowing is allowed.
SlotMsByReservation read_borrowed(const Selection& selection, const Buckets& buckets,
                                  const Autoscale& autoscale) {
  SlotMsByReservation borrowed;
  BucketCursor cursor(buckets);
  const CapacityHistory& capacity = selection.capacity();
  scan_demand(selection, selection.window, [&](const store::DemandHour& hour) {
    const ReservationHistory* reservation = capacity.find(hour.reservation_id);
    if (reservation == nullptr) return;
    std::vector<double>& slot_ms = borrowed[reservation->id];
    slot_ms.resize(buckets.size());
    std::span<const AutoscaleSpan> levels = autoscale.from(reservation->id, hour.hour);
    for (const store::DemandSecond& demand : hour.seconds) {
      const ReservationSettings* settings = reservation->settings_at(demand.second);
      if (settings == nullptr || !settings->borrows()) continue;
      while (!levels.empty() && levels.front().window.to <= demand.second)
        levels = levels.subspan(1);
      const bool scaled = !levels.empty() && levels.front().window.contains(demand.second);
      const double own_slots =
          static_cast<double>(settings->slot_capacity) + (scaled ? levels.front().slots : 0);
      slot_ms[cursor.index(demand.second)] +=
          std::max(0.0, static_cast<double>(demand.slot_ms) - own_slots * 1000);
    }
  });
  return borrowed;
}

class Timeline {
 public:
  explicit Timeline(const Selection& selection)
      : selection_(selection),
        buckets_(Buckets::every(choose_step(selection), selection.window, selection.zone)) {
    for (const ReservationHistory& reservation : selection.capacity().reservations) {
      for (const SettingSpan& span : reservation.spans) {
        if (span.window.clip(selection.window).empty() ||
            !selection.includes(reservation, span.settings))
          continue;
        loads_.try_emplace(reservation.id);
        if (span.settings.borrows()) borrowers_.filters.reservation_ids.push_back(reservation.id);
      }
    }
  }

  Answer answer() {
    Answer answer = selection_.answer(
        {"time", "reservation_id", "avg_slots", "peak_slots", "baseline_slots", "autoscale_slots",
         "running_jobs", "pending_jobs", "borrowed_slots", "ceiling_slots", "coverage"});
    const auto refuse_if_large = [&] {
      refuse_too_many(static_cast<int64_t>(buckets_.size() * loads_.size()),
                      answer.table.columns.size());
    };
    refuse_if_large();
    read();
    refuse_if_large();
    std::vector<WindowSet> covered;
    for (auto& [id, loads] : loads_) {
      loads.resize(buckets_.size());
      const std::string location = ReservationId::parse(id).value_or(ReservationId{}).location;
      const WindowSet read = id.empty() ? covered_with(selection_, store::kSlotTimeColumn)
                                        : covered_for_reservations(selection_, location);
      covered.push_back(
          sums_tell_means() ? read : read.intersect(without_seconds_.gaps(selection_.window)));
    }
    for (size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
      auto time_covered = covered.begin();
      for (const auto& [id, loads] : loads_) {
        answer.table.rows.push_back(row(bucket, id, loads[bucket], *time_covered++));
      }
    }
    if (!without_seconds_.empty() && !sums_tell_means()) {
      answer.notes.emplace_back(
          "Totals under this filter are kept by quarter of an hour, so means need a step of 15m or "
          "a multiple of it.");
    }
    answer.sections.push_back({"step_seconds", Value(choose_step(selection_))});
    autoscale_.add_note(answer.notes);
    note_assumed_settings(selection_, answer.notes);
    if (!selection_.filters_jobs()) partly_read_reservations(selection_, answer.notes);
    read_use(selection_, {}, Buckets::whole(selection_.window)).add_note(answer.notes);
    return answer;
  }

 private:
  bool sums_tell_means() const {
    return !without_seconds_.empty() && buckets_.aligned_to(kQuarterHour);
  }

  void read_means_from_sums() {
    const CoveredUse sums(selection_, {selection_.dimension("reservation")}, buckets_);
    for (const UseGroup& group : sums.use().groups) {
      std::vector<Load>& loads = loads_[group.key.front()];
      loads.resize(buckets_.size());
      for (const auto& [bucket, slot_ms] : group.slot_ms_by_bucket) {
        loads[bucket].slot_ms = slot_ms - sums.uncovered_slot_ms(group.key, bucket);
      }
    }
  }

  void read() {
    for (auto& [id, loads] : read_load(selection_, buckets_)) loads_[id] = std::move(loads);
    for (const auto& [bucket, gap] : buckets_.partial_gaps(selection_.covered())) {
      for (const auto& [id, outside] : read_load(selection_, Buckets::whole(gap))) {
        loads_[id][bucket].slot_ms -= outside.front().slot_ms;
      }
    }
    if (sums_tell_means()) read_means_from_sums();
    const bool any_borrows =
        !borrowers_.filters.reservation_ids.empty() && !selection_.filters_jobs();
    const bool by_second = any_borrows || !buckets_.aligned_to(kQuarterHour);
    autoscale_ = read_autoscale(
        selection_, by_second ? store::Resolution::second : store::Resolution::quarter_hour);
    if (any_borrows) borrowed_ = read_borrowed(borrowers_, buckets_, autoscale_);
  }

  struct Held {
    std::optional<double> baseline_slots;
    std::optional<double> autoscale_slots;
    std::optional<int64_t> ceiling_slots;
  };

  Held held(const std::string& id, Window period, bool use_is_known) const {
    const ReservationHistory* reservation = selection_.capacity().find(id);
    if (reservation == nullptr) return {};
    const Window known = period.clip({reservation->known_from, kForever});
    if (known.empty()) return {};
    int64_t baseline_slot_seconds = 0;
    int64_t ceiling_slots = 0;
    bool can_autoscale = false;
    for (const SettingSpan& span : reservation->spans) {
      const Second seconds = span.window.clip(known).seconds();
      if (seconds == 0) continue;
      baseline_slot_seconds += span.settings.slot_capacity * seconds;
      ceiling_slots = std::max(ceiling_slots, span.settings.own_ceiling());
      can_autoscale |= span.settings.most_autoscaled_slots() > 0;
    }
    const auto seconds = static_cast<double>(known.seconds());
    Held slots{static_cast<double>(baseline_slot_seconds) / seconds, {}, ceiling_slots};
    // The replay can estimate autoscaling only where use is known.
    if (use_is_known || !can_autoscale || reservation->autoscale_recorded.seconds_in(known) > 0) {
      slots.autoscale_slots = autoscale_.slot_seconds(id, known) / seconds;
    }
    return slots;
  }

  Row row(size_t bucket, const std::string& id, const Load& load, const WindowSet& covered) const {
    const Window period = buckets_[bucket];
    const auto covered_ms = static_cast<double>(covered.seconds_in(period) * 1000);
    const bool has_seconds = covered_ms > 0 && without_seconds_.seconds_in(period) == 0;
    const auto of_seconds = [&](auto number) { return has_seconds ? Value(number) : Value(); };
    const Held slots = held(id, period, covered_ms > 0);
    const auto borrowed = borrowed_.find(id);
    return {Time::at(buckets_.start(bucket)),
            text_or_null(id),
            ratio(static_cast<double>(load.slot_ms), covered_ms),
            of_seconds(static_cast<double>(load.peak_slot_ms) / 1000),
            or_null(slots.baseline_slots),
            or_null(slots.autoscale_slots),
            of_seconds(load.peak_running_jobs),
            of_seconds(load.peak_pending_jobs),
            !slots.baseline_slots || selection_.filters_jobs()
                ? Value()
                : ratio(borrowed != borrowed_.end() ? borrowed->second[bucket] : 0, covered_ms),
            or_null(slots.ceiling_slots),
            covered_ms / static_cast<double>(period.seconds() * 1000)};
  }

  const Selection& selection_;
  Selection borrowers_ = selection_.unfiltered();
  WindowSet without_seconds_ = selection_.without_seconds();
  Buckets buckets_;
  LoadByReservation loads_;
  Autoscale autoscale_;
  SlotMsByReservation borrowed_;
};

}  // namespace

Answer timeline(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  return Timeline(selection).answer();
}

}  // namespace slotwise::reports
