#include <fmt/format.h>

#include <algorithm>

#include "model/capacity_seconds.h"
#include "store/capacity_history.h"
#include "store/coverage.h"
#include "store/reservation_id.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

void extend(std::vector<AutoscaleSpan>& spans, Window window, double slots) {
  if (window.empty() || slots <= 0) return;
  if (!spans.empty() && spans.back().window.to == window.from && spans.back().slots == slots) {
    spans.back().window.to = window.to;
  } else {
    spans.push_back({window, slots});
  }
}

std::vector<AutoscaleSpan>& spans_of(AutoscaleByReservation& all, std::string_view id) {
  const auto found = all.find(id);
  return found != all.end() ? found->second : all[std::string(id)];
}

// What was charged decides the minute's total, and its seconds decide the shape.
void add_minutes(Reader& reader, Window window, std::string_view where,
                 AutoscaleByReservation& all) {
  if (window.empty()) return;
  Result rows = reader.query(sql_file("store/autoscale_minutes",
                                      {{"id", kReservationIdSql},
                                       {"window", times_in("period_start", window.outer(kMinute))},
                                       {"where", std::string(where)}}));
  while (rows.next()) {
    std::vector<AutoscaleSpan>& spans = spans_of(all, rows.text(0));
    const Second minute = floor_to(to_second(rows.integer(1)), kMinute);
    const std::optional<int64_t> charged = rows.optional_integer(2);
    const std::vector<CapacityRun> details = unpack_capacity_runs(rows.text(4));
    int64_t detailed = 0;
    for (const auto& [first, seconds] : details) {
      detailed += first.autoscale_current_slots.value_or(0) * seconds;
    }

    if (detailed == 0) {
      const double level = details.empty() ? rows.real(3) : 0;
      extend(spans, window.clip({minute, minute + kMinute}),
             charged ? rows.real(2) / kMinute : level);
      continue;
    }
    const double scale = charged ? rows.real(2) / static_cast<double>(detailed) : 1;
    for (const auto& [first, seconds] : details) {
      const Second time = minute + first.second_of_minute;
      extend(spans, window.clip({time, time + seconds}),
             static_cast<double>(first.autoscale_current_slots.value_or(0)) * scale);
    }
  }
}

// Whether a mean over `window` would put slots where the reservation did not exist, or move them
// across an edge of the time whose jobs were read.
bool would_blur(const ReservationHistory& reservation, const WindowSet& jobs_read, Window window) {
  const Second read_seconds = jobs_read.seconds_in(window);
  if (read_seconds > 0 && read_seconds < window.seconds()) return true;
  Second alive_seconds = 0;
  for (auto span = std::ranges::partition_point(
           reservation.spans, [&](const SettingSpan& one) { return one.window.to <= window.from; });
       span != reservation.spans.end() && span->window.from < window.to; ++span) {
    alive_seconds += span->window.clip(window).seconds();
  }
  return alive_seconds < window.seconds();
}

void add_quarters(Reader& reader, Window quarters, AutoscaleByReservation& all) {
  const CapacityHistory& capacity = capacity_history(reader);
  std::map<std::string, WindowSet> jobs_read;
  for (const ReservationHistory& reservation : capacity.reservations) {
    jobs_read[reservation.location] = coverage(reader).jobs(reservation.location);
  }
  std::vector<std::pair<std::string, Window>> by_minute;
  Result rows = reader.query(
      fmt::format("SELECT {}, epoch_us(first) // 1000000, epoch_us(last) // 1000000, charged "
                  "FROM (SELECT project_id, location, reservation_name, edition, "
                  "min(period_start) AS first, max(period_start) AS last, "
                  "epoch_us(period_start) // 900000000 * 900 AS quarter, "
                  "sum(period_autoscale_slot_seconds) AS charged FROM reservation_minutes "
                  "WHERE {} AND period_autoscale_slot_seconds > 0 GROUP BY ALL)",
                  kReservationIdSql, times_in("period_start", quarters)));
  while (rows.next()) {
    // Only the charged minutes, as the reservation may not have lived for the whole quarter.
    const Window charged = Window{rows.integer(1), rows.integer(2) + 1}.outer(kMinute);
    const ReservationHistory& reservation = *capacity.find(rows.text(0));
    if (would_blur(reservation, jobs_read.at(reservation.location), charged)) {
      by_minute.emplace_back(reservation.id, charged);
    } else {
      spans_of(all, reservation.id).push_back({charged, rows.real(3) / charged.seconds()});
    }
  }
  for (const auto& [id, charged] : by_minute) {
    add_minutes(reader, charged,
                fmt::format("period_autoscale_slot_seconds > 0 AND {} = {}", kReservationIdSql,
                            store::quoted(id)),
                all);
  }
}

}  // namespace

AutoscaleByReservation recorded_autoscale(Reader& reader, Window window, Resolution resolution) {
  AutoscaleByReservation all;
  bool has_timeline = false;
  for (const ReservationHistory& reservation : capacity_history(reader).reservations) {
    has_timeline |= reservation.in_timeline.seconds_in(window) > 0;
    for (const AutoscaleSpan& span : reservation.logged_autoscale) {
      if (!window.clip(span.window).empty()) {
        extend(all[reservation.id], window.clip(span.window), span.slots);
      }
    }
  }
  if (!has_timeline) return all;

  const Window quarters = window.inner(kQuarterHour);
  if (resolution == Resolution::second || quarters.empty()) {
    add_minutes(reader, window, "true", all);
  } else {
    add_minutes(reader, {window.from, quarters.from}, "true", all);
    add_quarters(reader, quarters, all);
    add_minutes(reader, quarters, "period_autoscale_slot_seconds IS NULL", all);
    add_minutes(reader, {quarters.to, window.to}, "true", all);
  }
  for (auto& [id, spans] : all) std::ranges::sort(spans, {}, &AutoscaleSpan::window);
  return all;
}

}  // namespace slotwise::store
