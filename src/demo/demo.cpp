#include "demo/demo.h"

#include <set>

#include "base/resources.h"
#include "demo/capacity_views.h"
#include "demo/job_views.h"
#include "demo/scheduler.h"

namespace slotwise::demo {
namespace {

// One for each pool, and one for the jobs that run in no reservation.
std::vector<Scheduler> make_schedulers(const Organization& organization, JobViews& jobs) {
  std::map<Pool, std::vector<const Reservation*>> pools{{Pool{}, {nullptr}}};
  for (const Reservation& reservation : organization.reservations) {
    pools[reservation.pool()].push_back(&reservation);
  }
  std::vector<Scheduler> schedulers;
  schedulers.reserve(pools.size());
  for (const auto& [pool, reservations] : pools) {
    schedulers.emplace_back(reservations, organization.committed_slots(pool),
                            [&jobs](const Run& run) { jobs.add(run); });
  }
  return schedulers;
}

void route(const Submission& submission, const Organization& organization,
           std::vector<Scheduler>& schedulers) {
  const Query& query = *submission.tasks.front().query;
  const Reservation* reservation =
      query.job_type == "QUERY" ? organization.reservation_for(query.project, submission.time)
                                : nullptr;
  for (Scheduler& scheduler : schedulers) {
    if (scheduler.submit(submission, reservation)) return;
  }
}

void run_history(std::vector<Scheduler>& schedulers, Window window, CapacityViews& capacity,
                 const Progress& progress) {
  for (Second start = window.from; start < window.to; start += kMinute) {
    if (start % kDay == 0) {
      progress("Making up an organization", 1.0 * (start - window.from) / window.seconds());
    }
    const Window minute = window.clip({start, start + kMinute});
    for (Scheduler& scheduler : schedulers) {
      scheduler.run_minute(minute);
      for (const Scheduler::Lane& lane : scheduler.lanes()) {
        if (lane.reservation != nullptr)
          capacity.add_minute(*lane.reservation, minute, lane.levels);
      }
    }
  }
}

void add_unfinished_jobs(const std::vector<Scheduler>& schedulers, JobViews& jobs) {
  for (const Scheduler& scheduler : schedulers) {
    for (const Scheduler::Lane& lane : scheduler.lanes()) {
      for (const Run& run : lane.running) jobs.add(run);
      for (const Run& run : lane.queued) jobs.add(run);
    }
  }
  jobs.add_unfinished_scripts();
}

// As a sync of the whole organization would leave it.
void add_coverage(store::Writer& writer, const Organization& organization, Window window) {
  std::set<std::string> locations;
  for (const Reservation& reservation : organization.reservations) {
    locations.emplace(reservation.location);
  }
  for (const std::string& location : locations) {
    for (const View& read : all_views()) {
      if (read.is_snapshot()) {
        writer.add_snapshot(read.id, location, kAdminProject);
      } else if (read.is_job_view()) {
        writer.add_coverage({read.id, location, "organization", ""}, window);
      } else {
        writer.add_coverage({read.id, location, "project", std::string(kAdminProject)}, window);
      }
    }
    writer.set_project_option(location, kAdminProject, kFluidScalingOption, "");
    writer.set_project_option(location, kAdminProject, kFairnessOption, "false");
  }
}

}  // namespace

void fill(store::Store& store, Micros now, const Progress& progress) {
  const Calendar calendar(to_second(now));
  const Organization organization(calendar);
  Workload workload(calendar);
  add_pipelines(workload);
  add_people(workload);
  add_stories(workload);

  store::Writer writer(store, now, progress);
  JobViews jobs(writer, calendar);
  CapacityViews capacity(writer, organization);
  std::vector<Scheduler> schedulers = make_schedulers(organization, jobs);
  for (const Submission& submission : workload.submissions) {
    route(submission, organization, schedulers);
  }
  run_history(schedulers, calendar.window(), capacity, progress);
  add_unfinished_jobs(schedulers, jobs);
  writer.end_job_source(calendar.now());
  capacity.add_settings();
  add_coverage(writer, organization, calendar.window());
  writer.set_property("demo", "true");
  writer.commit();
}

std::string_view configuration() { return resource("data/demo.toml"); }

}  // namespace slotwise::demo
