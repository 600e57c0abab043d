#include "store/reservation_history.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "model/reservation_id.h"
#include "store/capacity_events.h"
#include "store/coverage.h"
#include "store/reservation_id.h"
#include "store/sql.h"
#include "store/timeline_lives.h"

namespace slotwise::store {
namespace {

constexpr std::string_view kSettingColumns =
    "location, project_id, reservation_name, edition, slot_capacity, autoscale_max_slots, "
    "ignore_idle_slots, max_slots, scaling_mode, reservation_group_path";

// Settings that begin to hold. What it leaves unsaid carries over from the event before.
struct Event {
  Second time = 0;
  std::string action;  // as in capacity_events_sql, or TIMELINE
  std::string edition;
  std::optional<int64_t> slot_capacity;
  std::optional<int64_t> autoscale_max_slots;
  std::optional<int64_t> ignore_idle_slots;
  std::optional<int64_t> max_slots;
  std::string scaling_mode;
  std::string group;
  std::optional<int64_t> is_creation_region;

  bool ends_life() const { return action == "DELETE" || action == "ABSENT"; }
};

struct Evidence {
  ReservationHistory history;
  std::vector<Event> events;
  std::vector<Window> runs;
  std::vector<std::pair<Second, int64_t>> logged_levels;
  Second last_change = 0;
};

using EvidenceById = std::map<std::string, Evidence>;
using Place = std::pair<std::string, std::string>;  // an admin project and a location

// The row starts with kSettingColumns.
Evidence& add_event(EvidenceById& all, const Result& row, Second time, std::string_view action) {
  const ReservationId id{std::string(row.text(1)), std::string(row.text(0)),
                         std::string(row.text(2))};
  const auto [place, added] = all.try_emplace(id.text());
  if (added) place->second.history = {place->first, id.admin_project, id.location, id.name};
  place->second.events.push_back({time, std::string(action), std::string(row.text(3)),
                                  row.optional_integer(4), row.optional_integer(5),
                                  row.optional_integer(6), row.optional_integer(7),
                                  std::string(row.text(8)), std::string(row.text(9))});
  return place->second;
}

void read_changes(Connection& connection, EvidenceById& all) {
  Result rows = connection.query(
      fmt::format("SELECT {}, change_timestamp, action, autoscale_current_slots, "
                  "coalesce(lower(original_primary_location) = lower(location), true) FROM ({}) "
                  "ORDER BY position",
                  kSettingColumns, capacity_events_sql(ViewId::reservation_changes)));
  while (rows.next()) {
    const Second time = to_second(rows.integer(10));
    Evidence& evidence = add_event(all, rows, time, rows.text(11));
    Event& event = evidence.events.back();
    event.is_creation_region = rows.integer(13);
    evidence.history.latest_autoscale_slots = rows.integer(12);
    evidence.last_change = time;
    if (event.action != "SNAPSHOT") {
      evidence.logged_levels.emplace_back(time, event.ends_life() ? 0 : rows.integer(12));
    }
  }
}

void read_timeline(Connection& connection, EvidenceById& all) {
  Result rows = connection.query(
      fmt::format("SELECT {}, from_second, to_second, is_creation_region, tells_autoscale "
                  "FROM reservation_runs ORDER BY from_second",
                  kSettingColumns));
  while (rows.next()) {
    const Window run{rows.integer(10), rows.integer(11)};
    Evidence& evidence = add_event(all, rows, run.from, "TIMELINE");
    evidence.events.back().is_creation_region = rows.optional_integer(12);
    evidence.runs.push_back(run);
    evidence.history.in_timeline.add(run);
    if (rows.integer(13) != 0) evidence.history.autoscale_recorded.add(run);
  }
}

// Each admin project and location is exported by itself, so each has a last minute of its own.
void read_latest_minutes(Connection& connection, EvidenceById& all) {
  std::map<Place, Second> end_by_place;
  for (const auto& [id, evidence] : all) {
    if (evidence.runs.empty()) continue;
    Second& end = end_by_place[{evidence.history.admin_project, evidence.history.location}];
    end = std::max(end, evidence.history.in_timeline.hull().to);
  }
  const std::set<Second> ends(std::from_range, std::views::values(end_by_place));
  for (const Second end : ends) {
    Result rows = connection.query(
        fmt::format("SELECT {}, autoscale_current_slots FROM reservation_minutes WHERE {}",
                    kReservationIdSql, times_in("period_start", {end - kMinute, end})));
    while (rows.next()) {
      Evidence& evidence = all.at(std::string(rows.text(0)));
      if (evidence.last_change < end - kMinute)
        evidence.history.latest_autoscale_slots = rows.integer(1);
    }
  }
}

// The timeline wins, but it speaks by the minute: a change in a run's last minute is kept.
void order_events(Evidence& evidence) {
  std::erase_if(evidence.events, [&](const Event& event) {
    if (event.action == "TIMELINE") return false;
    const auto run = std::ranges::upper_bound(evidence.runs, event.time, {}, &Window::to);
    return run != evidence.runs.end() && event.time > run->from && event.time < run->to - kMinute;
  });
  std::ranges::stable_sort(evidence.events, {}, &Event::time);
}

// Where its changes were not read, only its missing minutes tell when it was made and deleted.
void infer_life(Evidence& evidence, const TimelineLives& lives, const Coverage& coverage) {
  std::vector<Event>& events = evidence.events;
  const ReservationHistory& history = evidence.history;
  if (events.front().action == "TIMELINE" && lives.shows_creation(history.in_timeline)) {
    events.insert(events.begin(), {events.front().time, "ABSENT"});
  }
  WindowSet logged;
  if (!evidence.logged_levels.empty()) {
    logged = coverage.capacity(ViewId::reservation_changes, history.location, history.admin_project)
                 .clip({evidence.logged_levels.front().first, kForever});
  }
  const Second last_minute_end = history.in_timeline.hull().to;
  const bool seen_later = events.back().action != "TIMELINE";
  for (const Second time : lives.deletions(history.in_timeline)) {
    if (logged.contains(time) || (time == last_minute_end && seen_later)) continue;
    events.insert(std::ranges::lower_bound(events, time, {}, &Event::time), {time, "ABSENT"});
  }
}

void infer_lives(Connection& connection, EvidenceById& all) {
  std::map<Place, std::vector<Evidence*>> timed;
  for (auto& [id, evidence] : all) {
    if (evidence.runs.empty()) continue;
    timed[{evidence.history.admin_project, evidence.history.location}].push_back(&evidence);
  }
  if (timed.empty()) return;
  const Coverage coverage = read_coverage(connection);
  for (const auto& [place, neighbours] : timed) {
    std::vector<WindowSet> minutes;
    for (const Evidence* evidence : neighbours) minutes.push_back(evidence->history.in_timeline);
    const TimelineLives lives(
        minutes, coverage.capacity(ViewId::reservations_timeline, place.second, place.first));
    for (Evidence* evidence : neighbours) infer_life(*evidence, lives, coverage);
  }
}

void apply(const Event& event, ReservationSettings& settings) {
  if (!event.edition.empty()) settings.edition = pool_edition(event.edition);
  settings.slot_capacity = event.slot_capacity.value_or(settings.slot_capacity);
  settings.ignore_idle_slots = event.ignore_idle_slots.value_or(settings.ignore_idle_slots) != 0;
  settings.baseline_billed = event.is_creation_region.value_or(settings.baseline_billed) != 0;
  // In the other views, null here means that the feature is off.
  const bool may_be_unsaid = event.action == "TIMELINE";
  if (event.autoscale_max_slots || !may_be_unsaid) {
    settings.autoscale_max_slots = event.autoscale_max_slots.value_or(0);
  }
  if (event.max_slots || !may_be_unsaid) {
    settings.max_slots = event.max_slots.value_or(0);
    const bool capped = settings.max_slots > 0 && !event.scaling_mode.ends_with("UNSPECIFIED");
    settings.scaling_mode = capped ? event.scaling_mode : "";
  }
  if (!event.group.empty() || !may_be_unsaid) settings.group = event.group;
}

void build_spans(const std::vector<Event>& events, ReservationHistory& history) {
  const Event& first = events.front();
  if (first.action == "SNAPSHOT") {
    history.assumed_until = first.time;
  } else if (first.action != "CREATE" && first.action != "ABSENT") {
    history.known_from = first.time;
  }

  ReservationSettings settings;
  for (size_t index = 0; index < events.size(); ++index) {
    const Event& event = events[index];
    if (event.ends_life()) {
      settings = {};
      continue;
    }
    apply(event, settings);
    const Window window{index == 0 && history.assumed_until > 0 ? 0 : event.time,
                        index + 1 < events.size() ? events[index + 1].time : kForever};
    if (window.empty()) continue;
    SettingSpan* last = history.spans.empty() ? nullptr : &history.spans.back();
    if (last != nullptr && last->window.to == window.from && last->settings == settings) {
      last->window.to = window.to;
    } else {
      history.spans.push_back({window, settings});
    }
  }
}

// Changes that never show an autoscaled slot do not say that there was none: they may not log it.
void add_logged_autoscale(Evidence& evidence) {
  const auto& levels = evidence.logged_levels;
  ReservationHistory& history = evidence.history;
  for (size_t index = 0; index < levels.size(); ++index) {
    const auto [from, slots] = levels[index];
    if (slots <= 0) continue;
    const Window held{from, index + 1 < levels.size() ? levels[index + 1].first : kForever};
    for (const Window window : history.autoscale_recorded.gaps(held)) {
      history.logged_autoscale.push_back({window, static_cast<double>(slots)});
    }
  }
  if (std::ranges::any_of(levels, [](const auto& level) { return level.second > 0; })) {
    history.autoscale_recorded.add({levels.front().first, kForever});
  }
}

}  // namespace

std::string pool_edition(std::string_view edition) {
  return edition.empty() || edition.ends_with("UNSPECIFIED") ? "ENTERPRISE" : std::string(edition);
}

std::vector<ReservationHistory> read_reservation_histories(Connection& connection) {
  EvidenceById all;
  read_changes(connection, all);
  read_timeline(connection, all);
  read_latest_minutes(connection, all);
  for (auto& [id, evidence] : all) order_events(evidence);
  infer_lives(connection, all);

  std::vector<ReservationHistory> histories;
  for (auto& [id, evidence] : all) {
    ReservationHistory& history = evidence.history;
    build_spans(evidence.events, history);
    add_logged_autoscale(evidence);
    histories.push_back(std::move(history));
  }
  return histories;
}

}  // namespace slotwise::store
