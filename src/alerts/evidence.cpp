#include "alerts/evidence.h"

#include <fmt/format.h>

#include "base/http_client.h"
#include "diagnose/slot_use.h"
#include "store/sql.h"

namespace slotwise::alerts {

std::vector<NamedJob> heaviest_jobs(const analysis::Selection& selection, Window window,
                                    const std::string& where) {
  const diagnose::Holders holders =
      diagnose::read_holders(selection.over(window), WindowSet(window), where, kMostNamedJobs);
  std::vector<NamedJob> jobs;
  jobs.reserve(holders.heaviest.size());
  for (const auto& [job, slot_ms] : holders.heaviest) {
    jobs.push_back({job.job_id, job.project_id, job.user_email, slot_ms / kSlotMsPerHour});
  }
  return jobs;
}

std::string outcomes_sql(Window window) {
  return store::sql_file("alerts/outcomes",
                         {{"ended", store::times_in("end_time", window.outer(kMinute))},
                          {"from", std::to_string(window.from)},
                          {"to", std::to_string(window.to)}});
}

std::string created_for(Window window) {
  return store::times_in("creation_time", {window.from - kJobLookback, window.to});
}

std::string page(std::string_view path, const Options& parameters) {
  std::string link(path);
  for (const auto& [name, value] : parameters.entries()) {
    if (value.empty()) continue;
    link +=
        fmt::format("{}{}={}", link.size() == path.size() ? '?' : '&', name, url_encoded(value));
  }
  return link;
}

std::string page(std::string_view path, Options parameters, Window window) {
  parameters.add("from", format_time(to_micros(window.from)));
  parameters.add("to", format_time(to_micros(window.to)));
  return page(path, parameters);
}

std::string job_page(const NamedJob& job) {
  return page("/job", {{"job", job.job_id}, {"job-project", job.project_id}});
}

}  // namespace slotwise::alerts
