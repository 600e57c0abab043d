#include "planner/workload.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cost/ledger.h"
#include "model/reservation_id.h"
#include "planner/routed_loads.h"
#include "store/coverage.h"
#include "store/demand.h"
#include "store/job_seconds.h"
#include "store/sql.h"

namespace slotwise::planner {
namespace {

// A job with no timeline rows for this long is replayed as two.
constexpr Second kLongestSilence = kHour;

// A replay holds every second of every job in memory.
void refuse_too_many_jobs(const analysis::Selection& selection) {
  constexpr double kUsualMostJobs = 20e6;
  const double most = selection.request().config.number("replay.max_jobs").value_or(kUsualMostJobs);
  const auto jobs = static_cast<double>(
      selection.reader().integer("SELECT count(*) FROM job_facts WHERE " +
                                 store::times_in("creation_time", selection.window)));
  if (jobs <= most) return;
  throw UsageError(
      "the window holds {} jobs, and a replay takes at most {}, at about 300 bytes of memory each. "
      "Choose fewer days, or raise replay.max_jobs in the configuration",
      readable_number(jobs), readable_number(most));
}

using CoveredByLocation = std::map<std::string, WindowSet, std::less<>>;

CoveredByLocation covered_by_location(const analysis::Selection& selection) {
  CoveredByLocation covered;
  for (const std::string& location : store::coverage(selection.reader()).job_locations()) {
    covered[location] = selection.covered(location);
  }
  return covered;
}

template <typename Map, typename... Arguments>
auto& find_or_add(Map& map, std::string_view key, Arguments... arguments) {
  const auto found = map.find(key);
  return found != map.end() ? found->second
                            : map.try_emplace(std::string(key), arguments...).first->second;
}

// Joins the seconds of one job, which come in time order.
class JobJoiner {
 public:
  void select(sim::Load& load, int64_t key, uint32_t project) {
    if (&load != load_ || key != key_) flush();
    load_ = &load;
    key_ = key;
    project_ = project;
  }

  void add(Second second, int64_t slot_ms) {
    if (second > start_ + std::ssize(use_ms_) + kLongestSilence) flush();
    if (use_ms_.empty()) start_ = second;
    use_ms_.resize(second - start_ + 1);
    use_ms_.back() = static_cast<int32_t>(std::min<int64_t>(slot_ms, INT32_MAX));
  }

  void flush() {
    if (!use_ms_.empty()) load_->add_job(key_, project_, start_, use_ms_);
    use_ms_.clear();
  }

 private:
  sim::Load* load_ = nullptr;
  int64_t key_ = 0;
  uint32_t project_ = 0;
  Second start_ = 0;
  std::vector<int32_t> use_ms_;
};

}  // namespace

analysis::Selection replay_selection(store::Reader& reader, const Request& request,
                                     int64_t default_days) {
  analysis::Selection selection = cost::until_now({reader, request, default_days});
  // A long window that follows the clock moves by quarters of an hour, so that it can be kept.
  const bool follows_clock = selection.window.to == to_second(request.now) &&
                             !request.options.has("from") && !request.options.has("to");
  if (!follows_clock || selection.window.seconds() < kDay) return selection;
  return selection.over(selection.window.inner(kQuarterHour));
}

std::shared_ptr<Workload> Workload::of(const analysis::Selection& selection) {
  struct Latest {
    std::mutex mutex;
    std::shared_ptr<Workload> workload;
  };
  Latest& latest = *selection.reader().cached<std::shared_ptr<Latest>>(
      "latest workload", [] { return std::make_shared<Latest>(); });
  const std::scoped_lock lock(latest.mutex);
  if (!latest.workload || latest.workload->window != selection.window) {
    refuse_too_many_jobs(selection);
    latest.workload.reset();  // so that two are never held at once
    const Second from = selection.window.from;
    auto warm_up =
        std::make_unique<Workload>(selection.over({std::max<Second>(0, from - kWarmUp), from}));
    latest.workload = std::make_shared<Workload>(selection);
    latest.workload->warm_up = std::move(warm_up);
  }
  return latest.workload;
}

Workload::Workload(const analysis::Selection& selection) : window(selection.window), projects(1) {
  read_jobs(selection);
  add_anonymous_demand(selection);
  std::vector<sim::Load*> all;
  for (Loads* loads : {&reserved, &on_demand, &free_pool}) {
    for (auto& [key, load] : *loads) all.push_back(&load);
  }
  run_in_parallel(all.size(), [&](size_t index) { all[index]->finish(); });
}

void Workload::read_jobs(const analysis::Selection& selection) {
  selection.request().progress("Reading the jobs", std::nullopt);
  CoveredByLocation covered = covered_by_location(selection);
  std::map<std::string, uint32_t, std::less<>> project_numbers;
  JobJoiner job;
  const bool with_free_pool = std::ranges::contains(selection.capacity().assignments, "PIPELINE",
                                                    &AssignmentSpan::job_type);
  store::Result rows = selection.reader().stream(store::sql_file(
      "planner/job_use", {{"window", store::seconds_in("period", window.outer(kQuarterHour))},
                          {"free_pool", store::quoted(kFreePipelinePool)},
                          {"with_free_pool", fmt::to_string(with_free_pool)}}));
  enum : uint8_t {
    kKey,
    kPeriod,
    kLocation,
    kReservation,
    kProject,
    kEstimated,
    kPipeline,
    kSeconds
  };
  while (rows.next()) {
    const WindowSet& read = find_or_add(covered, rows.text(kLocation));
    const Window quarter{rows.integer(kPeriod), rows.integer(kPeriod) + kQuarterHour};
    const Second read_seconds = read.seconds_in(quarter);
    if (read_seconds == 0) continue;
    const uint32_t project = find_or_add(project_numbers, rows.text(kProject), projects.size());
    if (project == projects.size()) projects.emplace_back(rows.text(kProject));
    const int64_t key = rows.integer(kKey);
    const bool in_reservation = is_reserved(rows.text(kReservation));
    Loads& unreserved = rows.is_null(kReservation) ? on_demand : free_pool;
    job.select(in_reservation ? find_or_add(reserved, rows.text(kReservation), read.hull())
                              : find_or_add(unreserved, rows.text(kLocation), read.hull()),
               key, project);
    if (rows.integer(kPipeline) != 0 || rows.text(kReservation) == kFreePipelinePool)
      pipeline_keys_.push_back(key);
    const bool is_estimated = in_reservation && rows.integer(kEstimated) != 0;
    store::for_each_job_second(rows.text(kSeconds), quarter.from, [&](const JobSecond& second) {
      if (second.state == JobState::pending && second.slot_ms == 0) return;
      if (read_seconds < kQuarterHour && !read.contains(second.second)) return;
      job.add(second.second, second.slot_ms);
      if (is_estimated) estimated_slot_ms_ += second.slot_ms;
    });
  }
  job.flush();
}

// Where jobs were pruned or never stored, each minute of the remaining demand stands for a job.
void Workload::add_anonymous_demand(const analysis::Selection& selection) {
  CoveredByLocation covered = covered_by_location(selection);
  const WindowSet kept = selection.kept();
  JobJoiner minute;
  store::scan_demand(selection.reader(), window, "true", [&](const store::DemandHour& hour) {
    const bool is_on_demand = hour.reservation_id.empty() && kept.contains(hour.hour);
    if (!is_on_demand && !is_reserved(hour.reservation_id)) return;
    const WindowSet& read = find_or_add(covered, hour.location);
    sim::Load& load = is_on_demand ? find_or_add(on_demand, hour.location, read.hull())
                                   : find_or_add(reserved, hour.reservation_id, read.hull());
    for (const store::DemandSecond& second : hour.seconds) {
      const int64_t rest_ms = second.slot_ms - load.demand().slot_ms(second.second);
      if (rest_ms <= 0 || !read.contains(second.second)) continue;
      minute.select(load, second.second / kMinute, sim::Job::kAnonymous);
      minute.add(second.second, rest_ms);
      if (!is_on_demand) anonymous.emplace(hour.reservation_id);
    }
    minute.flush();
  });
}

const sim::Load& Workload::load(std::string_view reservation_id) const {
  const auto found = reserved.find(reservation_id);
  return found != reserved.end() ? found->second : idle_;
}

bool Workload::is_pipeline(const sim::Job& job) const {
  return std::ranges::binary_search(pipeline_keys_, job.key);
}

const RoutedLoads& Workload::routed(const analysis::Selection& selection, Second today) const {
  Second latest_change = 0;
  const auto note = [&](Window held) {
    for (const Second edge : {held.from, held.to}) {
      if (edge <= today) latest_change = std::max(latest_change, edge);
    }
  };
  for (const AssignmentSpan& span : selection.capacity().assignments) note(span.window);
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    for (const SettingSpan& span : reservation.spans) note(span.window);
  }
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const RoutedLoads>& known = routed_[latest_change];
  if (!known) known = std::make_shared<RoutedLoads>(selection, *this, today);
  return *known;
}

const sim::Load* Workload::since(const sim::Load* load, Window time, int64_t slots) const {
  if (slots == 0 && (load->jobs().empty() || time.to <= load->jobs().front().start)) return load;
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = shortened_.try_emplace({load, time, slots}, window);
  sim::Load& shortened = entry->second;
  if (!is_new) return &shortened;
  if (slots > 0) {
    const auto slot_ms =
        static_cast<int32_t>(std::min<int64_t>(slots * sim::kMsPerSlot, INT32_MAX));
    shortened.add_job(0, sim::Job::kAnonymous, time.from, std::vector(time.seconds(), slot_ms));
  }
  for (const sim::Job& job : load->jobs()) {
    if (job.end() <= time.to) continue;
    const Second start = std::max(job.start, time.to);
    shortened.add_job(job.key, job.project, start, load->use_ms(job).subspan(start - job.start));
  }
  shortened.finish();
  return &shortened;
}

void Workload::add_notes(std::vector<std::string>& notes) const {
  if (!anonymous.empty()) {
    notes.push_back(fmt::format(
        "Some of the use of {} is stored without its jobs. It is replayed as one stream, cut into "
        "minutes, so its delays are for the reservation and not for each job.",
        name_some({anonymous.begin(), anonymous.end()})));
  }
  if (estimated_slot_ms_ == 0) return;
  double total_ms = 0;
  for (const auto& [id, load] : reserved) total_ms += static_cast<double>(load.demand().total_ms());
  notes.push_back(fmt::format(
      "{}% of the slot time is estimated from jobs with no timeline rows. That smooths their "
      "peaks, so autoscaling and delays are likely to be higher than shown. Import JOBS_TIMELINE.",
      readable_number(100 * static_cast<double>(estimated_slot_ms_) / total_ms)));
}

std::shared_ptr<Trials> Workload::trials(const Pool& pool, const PoolLoads& history,
                                         const sim::PoolSettings& today) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Trials>& known = trials_[pool];
  if (!known || known->history() != history || known->today().reservations != today.reservations ||
      known->today().reservation_fairness != today.reservation_fairness) {
    known = std::make_shared<Trials>(history, today);
  }
  return known;
}

}  // namespace slotwise::planner
