#include <algorithm>
#include <array>
#include <tuple>

#include "analysis/load.h"
#include "analysis/scope.h"
#include "analysis/utilization.h"
#include "model/reservation_id.h"
#include "reports/committed_slots.h"
#include "reports/covered_use.h"
#include "reports/reports.h"

namespace slotwise::reports {
namespace {

using namespace analysis;

struct Grain {
  Second step;
  const char* time_column;
  const char* total_column;
  double slot_ms_per_unit;

  Value label(const Selection& selection, Second start) const {
    return step == kDay ? Value(selection.zone.day(start)) : Value(Time::at(start));
  }
};

Value covered_share(Second covered_seconds, Window period) {
  return ratio(static_cast<double>(covered_seconds), static_cast<double>(period.seconds()));
}

// A straight line through the means, by least squares, each weighted by its covered time.
class Trend {
 public:
  void add(size_t bucket, double slots, Second seconds) {
    const auto x = static_cast<double>(bucket);
    const auto weight = static_cast<double>(seconds);
    ++points_;
    weight_ += weight;
    x_ += weight * x;
    y_ += weight * slots;
    xx_ += weight * x * x;
    xy_ += weight * x * slots;
  }

  Value at(size_t bucket) const {
    if (points_ < 2) return {};
    const double slope = (weight_ * xy_ - x_ * y_) / (weight_ * xx_ - x_ * x_);
    return std::max(0.0, (y_ - slope * x_) / weight_ + slope * static_cast<double>(bucket));
  }

 private:
  int points_ = 0;
  double weight_ = 0, x_ = 0, y_ = 0, xx_ = 0, xy_ = 0;
};

struct PeriodTotal {
  int64_t slot_ms = 0;
  std::array<int64_t, 3> covered_slot_ms{};  // reserved, on-demand, in the free pool

  int64_t all_covered_slot_ms() const {
    return covered_slot_ms[0] + covered_slot_ms[1] + covered_slot_ms[2];
  }
};

std::vector<PeriodTotal> period_totals(const CoveredUse& by_reservation, size_t periods) {
  std::vector<PeriodTotal> totals(periods);
  for (const UseGroup& group : by_reservation.use().groups) {
    const std::string& id = group.key.front();
    const size_t kind = is_reserved(id) ? 0 : id.empty() ? 1 : 2;
    for (const auto& [bucket, slot_ms] : group.slot_ms_by_bucket) {
      totals[bucket].slot_ms += slot_ms;
      totals[bucket].covered_slot_ms.at(kind) +=
          slot_ms - by_reservation.uncovered_slot_ms(group.key, bucket);
    }
  }
  return totals;
}

// The mean over covered time. Without any capacity record it is unknown, not zero.
void add_capacity(const Selection& selection, const Buckets& buckets, Answer& answer) {
  const Autoscale autoscale = read_autoscale(selection, store::Resolution::quarter_hour);
  const WindowSet covered = selection.covered();
  const auto& reservations = selection.capacity().reservations;
  answer.table.columns.emplace_back("capacity_slots");
  for (size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    const WindowSet time = covered.clip(buckets[bucket]);
    double slot_seconds = 0;
    bool known = false;
    for (const ReservationHistory& reservation : reservations) {
      slot_seconds += capacity_slot_seconds(selection, reservation, autoscale, time);
      known = known || reservation.known_from <= buckets[bucket].from;
    }
    answer.table.rows[bucket].push_back(
        known ? ratio(slot_seconds, static_cast<double>(time.seconds())) : Value());
  }
  autoscale.add_note(answer.notes);
  note_assumed_settings(selection, answer.notes);
}

Answer every_period(const Selection& selection, const Buckets& buckets, const Grain& grain) {
  Answer answer = selection.answer({grain.time_column, grain.total_column, "avg_slots", "coverage",
                                    "peak_slots", "committed_slots", "reserved_slots",
                                    "on_demand_slots", "pipeline_slots", "trend_slots"});
  CoveredUse use(selection, {selection.dimension("reservation")}, buckets);
  const std::vector<PeriodTotal> totals = period_totals(use, buckets.size());
  const std::vector<int64_t> peaks = read_peak_slot_ms(selection, buckets);
  const WindowSet without_seconds = selection.without_seconds();
  const std::vector<Second>& covered = use.covered_seconds();
  const auto mean = [&](int64_t slot_ms, size_t bucket) {
    return ratio(static_cast<double>(slot_ms), static_cast<double>(covered[bucket] * 1000));
  };

  Trend trend;
  for (size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    if (const auto slots = to_number(mean(totals[bucket].all_covered_slot_ms(), bucket))) {
      trend.add(bucket, *slots, covered[bucket]);
    }
  }
  for (size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    const PeriodTotal& total = totals[bucket];
    const bool is_covered = covered[bucket] > 0;
    answer.table.rows.push_back(
        {grain.label(selection, buckets.start(bucket)),
         is_covered || total.slot_ms > 0
             ? Value(static_cast<double>(total.slot_ms) / grain.slot_ms_per_unit)
             : Value(),
         mean(total.all_covered_slot_ms(), bucket), covered_share(covered[bucket], buckets[bucket]),
         is_covered && without_seconds.seconds_in(buckets[bucket]) == 0
             ? Value(static_cast<double>(peaks[bucket]) / 1000)
             : Value(),
         committed_slots(selection, buckets[bucket].to - 1), mean(total.covered_slot_ms[0], bucket),
         mean(total.covered_slot_ms[1], bucket), mean(total.covered_slot_ms[2], bucket),
         is_covered ? trend.at(bucket) : Value()});
  }
  use.use().add_note(answer.notes);
  note_assumed_commitments(selection, answer.notes);
  if (selection.request().options.flag("capacity")) add_capacity(selection, buckets, answer);
  return answer;
}

Answer every_group(const Selection& selection, const Buckets& buckets, const Grain& grain,
                   const std::vector<Dimension>& dimensions) {
  Answer answer = selection.answer(with_key_columns({grain.time_column}, dimensions,
                                                    {grain.total_column, "avg_slots", "coverage"}));
  CoveredUse use(selection, dimensions, buckets, selection.request().options.count("top"));
  std::vector<std::vector<std::pair<const UseGroup*, int64_t>>> by_bucket(buckets.size());
  for (const UseGroup& group : use.use().groups) {
    for (const auto& [bucket, slot_ms] : group.slot_ms_by_bucket) {
      by_bucket[bucket].emplace_back(&group, slot_ms);
    }
  }
  for (size_t bucket = 0; bucket < buckets.size(); ++bucket) {
    const Value label = grain.label(selection, buckets.start(bucket));
    for (const auto& [group, slot_ms] : by_bucket[bucket]) {
      Row& row = answer.table.rows.emplace_back();
      row.reserve(answer.table.columns.size());
      row.push_back(label);
      append_key(row, group->key);
      row.emplace_back(static_cast<double>(slot_ms) / grain.slot_ms_per_unit);
      row.push_back(use.mean_slots(group->key, bucket, slot_ms));
      row.push_back(covered_share(use.covered_seconds(group->key)[bucket], buckets[bucket]));
    }
  }
  use.use().add_note(answer.notes);
  return answer;
}

Answer use_over_time(store::Reader& reader, const Request& request, const Grain& grain) {
  const Selection selection(reader, request);
  const std::vector<Dimension> dimensions = selection.by();
  const Buckets buckets = Buckets::every(grain.step, selection.window, selection.zone);
  Answer answer = dimensions.empty() ? every_period(selection, buckets, grain)
                                     : every_group(selection, buckets, grain, dimensions);
  if (!selection.filters_jobs()) partly_read_reservations(selection, answer.notes);
  return answer;
}

}  // namespace

Answer daily(store::Reader& reader, const Request& request) {
  return use_over_time(reader, request, {kDay, "day", "slot_days", kSlotMsPerDay});
}

Answer hourly(store::Reader& reader, const Request& request) {
  return use_over_time(reader, request, {kHour, "hour", "slot_hours", kSlotMsPerHour});
}

Answer heatmap(store::Reader& reader, const Request& request) {
  constexpr int64_t kHoursInWeek = 7 * 24;
  constexpr int64_t kHoursFromMondayTo1970 = 3 * 24;
  const Selection selection(reader, request);
  const Buckets hours = Buckets::every(kHour, selection.window, selection.zone);
  CoveredUse use(selection, {selection.dimension("reservation")}, hours);
  const std::vector<PeriodTotal> totals = period_totals(use, hours.size());

  struct Cell {
    int64_t slot_ms = 0;
    Second seconds = 0;
  };
  std::vector<Cell> cells(kHoursInWeek);
  for (size_t hour = 0; hour < hours.size(); ++hour) {
    const Second covered = use.covered_seconds()[hour];
    if (covered == 0) continue;
    const Second wall_clock = selection.zone.wall_clock(hours.start(hour));
    Cell& cell = cells[(wall_clock / kHour + kHoursFromMondayTo1970) % kHoursInWeek];
    cell = {cell.slot_ms + totals[hour].all_covered_slot_ms(), cell.seconds + covered};
  }

  Answer answer = selection.answer({"weekday", "hour_of_day", "avg_slots"});
  for (int64_t hour = 0; hour < kHoursInWeek; ++hour) {
    answer.table.rows.push_back({hour / 24 + 1, hour % 24,
                                 ratio(static_cast<double>(cells[hour].slot_ms),
                                       static_cast<double>(cells[hour].seconds * 1000))});
  }
  use.use().add_note(answer.notes);
  return answer;
}

}  // namespace slotwise::reports
