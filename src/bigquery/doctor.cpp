#include "bigquery/doctor.h"

#include <algorithm>

#include "base/text.h"
#include "bigquery/access.h"
#include "bigquery/client.h"
#include "bigquery/sizing.h"
#include "model/reservation_id.h"

namespace slotwise::bigquery {
namespace {

constexpr int64_t kDaysOfJobs = 7;

class Doctor {
 public:
  Doctor(const Settings& settings, const Request& request)
      : settings_(settings), request_(request), client_(settings) {}

  Answer run() {
    for (const std::string& location : settings_.locations) {
      if (can_run_queries(location)) check_location(location);
    }
    return std::move(answer_);
  }

 private:
  enum Result : uint8_t { ok, warning, failed };

  void report(std::string_view check, const std::string& project, const std::string& location,
              Result result, std::string detail, const std::string& fix = "") {
    constexpr std::array kNames{"ok", "warning", "failed"};
    answer_.table.rows.push_back(
        {std::string(check), project, location, kNames.at(result), std::move(detail)});
    answer_.table.rows.back().push_back(text_or_null(fix));
    if (result == failed) answer_.exit_code = 1;
  }

  void report(const ViewAddress& view, const Refusal& refusal, const Grant& grant) {
    const Result result = view.name == kProjectOptions ? warning : failed;
    if (refusal.reason != "accessDenied") {
      report(view.name, view.project, view.location, result, refusal.what());
      return;
    }
    report(view.name, view.project, view.location, result,
           fmt::format("needs {} on {}", grant.permission, grant.place()),
           grant.command(principal_));
    if (view.name == "JOBS" && view.scope != "project") {
      answer_.notes.push_back(fmt::format(
          "Without access to the {}, --scope project reads the jobs of one project.", view.scope));
    }
    // accessDenied is also what a disabled API or a service perimeter gives.
    if (!std::exchange(has_quoted_denial_, true)) answer_.notes.emplace_back(refusal.what());
  }

  std::future<Finished> start(Query query) {
    return std::async(std::launch::async,
                      [this, asked = std::move(query)] { return client_.run(asked); });
  }

  bool can_run_queries(const std::string& location) {
    const ViewAddress check{settings_.project, location, "run queries"};
    auto query = start({location, "SELECT 1 AS found"});
    try {
      principal_ = client_.api().await(query, request_.progress, "Running a query").principal;
    } catch (const Refusal& refusal) {
      report(check, refusal, grant_to_run_queries(settings_));
      return false;
    }
    report(check.name, check.project, location, ok,
           principal_.empty() ? "allowed" : "as " + principal_);
    return true;
  }

  // The rows of each view that can be read, by its name.
  std::map<std::string_view, int64_t> check_views(const std::vector<ViewAddress>& views) {
    const Second now = to_second(request_.now);
    std::vector<std::future<Finished>> queries;
    for (const ViewAddress& address : views) {
      const bool is_large = address.name.ends_with("TIMELINE");
      queries.push_back(
          start(count_query(address, {now - (is_large ? kHour : kDaysOfJobs * kDay), now})));
    }
    std::map<std::string_view, int64_t> counts;
    for (size_t index = 0; index < views.size(); ++index) {
      const ViewAddress& address = views[index];
      try {
        Finished finished =
            client_.api().await(queries[index], request_.progress, "Trying each view");
        if (is_reserved(finished.reservation_id)) ran_in_ = finished.reservation_id;
        client_.read(std::move(finished), request_.progress, [&](Cells cells) {
          counts[address.name] = parse_number<int64_t>(cells[0]).value_or(0);
        });
        report(address.name, address.project, address.location, ok, "readable");
      } catch (const Refusal& refusal) {
        report(address, refusal, grant_to_read(address));
      }
    }
    return counts;
  }

  void check_location(const std::string& location) {
    ran_in_.clear();
    const auto job_counts = check_views(
        {job_view(settings_, location), job_view(settings_, location, ViewId::jobs_timeline)});
    if (const auto jobs = job_counts.find("JOBS"); jobs != job_counts.end())
      check_jobs(location, jobs->second);
    for (const std::string& project : settings_.admin_projects)
      check_admin_project(project, location);
    check_own_reservation(location);
  }

  void check_jobs(const std::string& location, int64_t jobs) {
    if (jobs > 0) {
      report("location", settings_.scope_project, location, ok,
             fmt::format("{} in the last {} days", counted(jobs, "job"), kDaysOfJobs));
      const DetailAdvice advice = advise_detail(settings_, static_cast<double>(jobs) / kDaysOfJobs);
      report("detail", settings_.scope_project, location, advice.is_followed ? ok : warning,
             advice.finding, advice.fix);
      return;
    }
    report("location", settings_.scope_project, location, failed,
           fmt::format("no jobs in the last {} days, so this may be the wrong region", kDaysOfJobs),
           "Name your datasets' location. US and EU do not include regions such as us-central1.");
  }

  void check_admin_project(const std::string& project, const std::string& location) {
    std::vector<ViewAddress> views;
    for (const View& declared : all_views()) {
      if (!declared.is_job_view()) views.push_back({project, location, declared.name});
    }
    views.push_back({project, location, kProjectOptions});
    const auto counts = check_views(views);
    if (const auto found = counts.find("RESERVATIONS");
        found != counts.end() && found->second == 0) {
      report("admin project", project, location, warning, "it has no reservations here",
             "Unless everything runs on demand, name the project that owns your reservations.");
    }
  }

  void check_own_reservation(const std::string& location) {
    const auto reservation = ReservationId::parse(ran_in_);
    if (!reservation ||
        !std::ranges::contains(settings_.admin_projects, reservation->admin_project)) {
      report("query project", settings_.project, location, ok, "runs in no monitored reservation");
      return;
    }
    report("query project", settings_.project, location, warning,
           fmt::format("runs in {}, where sync would queue behind the incident it should show",
                       ran_in_),
           fmt::format(
               "Use another project, or run this one on demand: bq mk --reservation_assignment "
               "--project_id={} --location={} --reservation_id=none --job_type=QUERY "
               "--assignee_type=PROJECT --assignee_id={}",
               reservation->admin_project, location, settings_.project));
  }

  const Settings& settings_;
  const Request& request_;
  Client client_;
  Answer answer_{{{"check", "project_id", "location", "result", "detail", "fix"}}};
  std::string principal_;
  std::string ran_in_;
  bool has_quoted_denial_ = false;
};

}  // namespace

Answer doctor(const Settings& settings, const Request& request) {
  return Doctor(settings, request).run();
}

}  // namespace slotwise::bigquery
