// A job's slots over time, beside those of its project, its reservation and the organization.

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <span>

#include "analysis/autoscale.h"
#include "analysis/window_options.h"
#include "base/error.h"
#include "diagnose/diagnose.h"
#include "diagnose/shortage.h"
#include "model/reservation_id.h"
#include "store/job_seconds.h"
#include "store/kept_hours.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

constexpr int64_t kDefaultPoints = 400;
constexpr Second kLeastMargin = 5;

// A figure for each second of a window.
class Seconds {
 public:
  explicit Seconds(Window window) : window_(window), values_(window.seconds()) {}

  void add(Second second, double value) {
    if (window_.contains(second)) values_[second - window_.from] += value;
  }
  void add(Window window, double value) {
    window = window.clip(window_);
    for (Second second = window.from; second < window.to; ++second) add(second, value);
  }
  double at(Second second) const { return values_[second - window_.from]; }
  double mean(Window window) const {
    const auto values = within(window);
    return std::reduce(values.begin(), values.end()) / window.seconds();
  }
  double peak(Window window) const { return std::ranges::max(within(window)); }

 private:
  std::span<const double> within(Window window) const {
    return std::span(values_).subspan(window.from - window_.from, window.seconds());
  }

  Window window_;
  std::vector<double> values_;
};

struct Load {
  Window window;
  Seconds job{window};
  Seconds reservation{window};  // for a job in none, the jobs of its project that ran likewise
  Seconds project{window};
  Seconds project_running{window};
  Seconds project_pending{window};
  Seconds active_projects{window};
  Seconds capacity{window};
  Seconds full{window};
  Seconds organization{window};
  Seconds organization_capacity{window};
  bool estimated = false;
};

// The job and those beside it. `own_keys` are sorted.
void add_neighbours(store::Reader& reader, const JobRecord& job, const std::string& reservation_id,
                    const std::vector<int64_t>& own_keys, Load& load) {
  const std::string neighbours =
      is_reserved(reservation_id)
          ? "reservation_id = " + store::quoted(reservation_id)
          : fmt::format(
                "project_id = {} AND location = {} AND reservation_id IS NOT DISTINCT FROM {}",
                store::quoted(job.project_id), store::quoted(job.location),
                store::literal(text_or_null(reservation_id)));
  auto rows = reader.stream(fmt::format(
      "SELECT period, job_key, project_id, dense_rank() OVER (ORDER BY project_id) AS number, "
      "estimated, seconds FROM job_use WHERE {} AND counted AND {} ORDER BY number",
      store::seconds_in("period", load.window.outer(kQuarterHour)), neighbours));
  std::vector<int64_t> last_project(load.window.seconds());
  while (rows.next()) {
    const bool is_own = std::ranges::binary_search(own_keys, rows.integer(1));
    const bool same_project = rows.text(2) == job.project_id;
    store::for_each_job_second(rows.text(5), rows.integer(0), [&](const JobSecond& use) {
      if (!load.window.contains(use.second)) return;
      const bool pending = use.state == JobState::pending;
      if (is_own) load.job.add(use.second, use.slot_ms / 1000.0);
      if (!is_reserved(reservation_id)) load.reservation.add(use.second, use.slot_ms / 1000.0);
      load.estimated = load.estimated || rows.integer(4) != 0;
      if (same_project) {
        load.project.add(use.second, use.slot_ms / 1000.0);
        (pending ? load.project_pending : load.project_running).add(use.second, 1);
      }
      if (!pending && std::exchange(last_project[use.second - load.window.from], rows.integer(3)) !=
                          rows.integer(3)) {
        load.active_projects.add(use.second, 1);
      }
    });
  }
}

// Slots never leave a location, so the organization's are those of the job's location.
void add_capacity(const analysis::Selection& selection, const std::string& location,
                  const std::string& reservation_id, Load& load, std::vector<std::string>& notes) {
  analysis::Autoscale autoscale = analysis::read_autoscale(selection, store::Resolution::second);
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (reservation.location != location) continue;
    const auto add = [&](Window window, double slots) {
      load.organization_capacity.add(window, slots);
      if (reservation.id == reservation_id) load.capacity.add(window, slots);
    };
    for (const SettingSpan& span : reservation.spans) add(span.window, span.settings.slot_capacity);
    for (const AutoscaleSpan& span : autoscale.spans[reservation.id]) add(span.window, span.slots);
  }
  if (std::ranges::contains(autoscale.estimated, reservation_id)) autoscale.add_note(notes);
  for (const Window window : time_full(selection, reservation_id, load.window))
    load.full.add(window, 1);
  store::scan_demand(selection.reader(), load.window, "location = " + store::quoted(location),
                     [&](const store::DemandHour& hour) {
                       if (!is_reserved(hour.reservation_id)) return;
                       for (const store::DemandSecond& demand : hour.seconds) {
                         load.organization.add(demand.second, demand.slot_ms / 1000.0);
                         if (hour.reservation_id == reservation_id)
                           load.reservation.add(demand.second, demand.slot_ms / 1000.0);
                       }
                     });
}

// A project's due: an equal part of the slots that the reservation had, borrowed ones included.
Value fair_share(const Load& load, Window window) {
  double sum = 0;
  double seconds = 0;
  for (Second second = window.from; second < window.to; ++second) {
    if (load.active_projects.at(second) == 0) continue;
    sum += std::max(load.capacity.at(second), load.reservation.at(second)) /
           load.active_projects.at(second);
    ++seconds;
  }
  return ratio(sum, seconds);
}

// Without all jobs, only the sums of whole reservations are known.
Row row_of(const Load& load, Window step, const ReservationHistory* reservation,
           bool is_in_reservation, bool has_all_jobs) {
  const auto limit = own_limit(reservation, step.from);
  const auto if_known = [&](Value value) { return limit ? std::move(value) : Value(); };
  const auto of_jobs = [&](Value value) { return has_all_jobs ? std::move(value) : Value(); };
  const double others = std::max(0.0, load.reservation.mean(step) - load.job.mean(step));
  return {Time::at(step.from),
          1.0,
          load.job.mean(step),
          load.job.peak(step),
          is_in_reservation ? others : of_jobs(others),
          if_known(load.capacity.mean(step)),
          or_null(limit),
          if_known(load.full.mean(step)),
          of_jobs(load.project.mean(step)),
          of_jobs(load.project_running.peak(step)),
          of_jobs(load.project_pending.peak(step)),
          of_jobs(load.active_projects.peak(step)),
          of_jobs(if_known(fair_share(load, step))),
          load.organization.mean(step),
          load.organization_capacity.peak(load.window) > 0
              ? Value(load.organization_capacity.mean(step))
              : Value()};
}

Second step_for(Second seconds, int64_t points) {
  for (const Second step : std::array<Second, 11>{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800}) {
    if (seconds <= step * points) return step;
  }
  return kHour;
}

}  // namespace

Answer job_load(store::Reader& reader, const Request& request) {
  const JobRecord job = find_job(reader, request, request.arguments.at(0));
  const Window life = job.lifetime();
  const Second margin = std::max(kLeastMargin, life.seconds() / 8);
  Window around{life.from - margin, life.to + margin};
  const analysis::Selection asked = analysis::Selection(reader, request).unfiltered();
  if (analysis::has_window_option(request.options)) around = around.clip(asked.window);
  if (around.empty()) throw UsageError("job {} did not run or wait within this window", job.job_id);
  const Second step =
      step_for(around.seconds(), request.options.count("points").value_or(kDefaultPoints));
  Load load{around.outer(step)};
  const analysis::Selection selection = asked.over(load.window);

  // A script is its statements, shown in the reservation of the heaviest.
  std::vector<JobRecord> parts = job.is_script ? read_children(selection, job) : std::vector{job};
  if (parts.empty()) parts = {job};
  const std::string reservation_id =
      read_job_use(reader, std::ranges::max(parts, {}, &JobRecord::slot_ms)).reservation_id;
  std::vector<int64_t> keys;
  keys.reserve(parts.size());
  for (const JobRecord& part : parts) keys.push_back(part.key);
  std::ranges::sort(keys);

  Answer answer{{{"time", "coverage", "job_slots", "job_peak_slots", "other_slots",
                  "capacity_slots", "limit_slots", "full_share", "project_slots",
                  "project_running_jobs", "project_pending_jobs", "active_projects",
                  "fair_share_slots", "organization_slots", "organization_capacity_slots"}}};
  add_neighbours(reader, job, reservation_id, keys, load);
  add_capacity(selection, job.location, reservation_id, load, answer.notes);
  const WindowSet covered = selection.covered(job.location);
  const WindowSet kept = store::kept_hours(reader).in(job.location);
  for (Second from = load.window.from; from < load.window.to; from += step) {
    const Window window{from, from + step};
    Row row = row_of(load, window, selection.capacity().find(reservation_id),
                     is_reserved(reservation_id), kept.seconds_in(window) == 0);
    row[1] = ratio(covered.seconds_in(window), step);
    const bool unread = covered.seconds_in(window) == 0 && load.job.peak(window) == 0;
    if (unread) std::fill(row.begin() + 2, row.end(), Value());
    answer.table.rows.push_back(std::move(row));
  }
  if (load.estimated) answer.notes.emplace_back(kEstimatedUseNote);
  selection.note_missing_jobs(answer.notes);
  answer.sections = {{"step_seconds", Value(step)},
                     {"reservation_id", text_or_null(reservation_id)}};
  return answer;
}

}  // namespace slotwise::diagnose
