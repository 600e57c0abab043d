#include "planner/slowest_jobs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"

namespace slotwise::planner {

void SlowestJobs::add(const std::string& reservation_id, const sim::Load& load,
                      const sim::Delays& delays) {
  for (const sim::LateJob& late : delays.slowest) {
    entries_.push_back({reservation_id, load.jobs()[late.job], late.delay_seconds});
  }
}

Table SlowestJobs::table(store::Reader& reader) {
  Table table{{"job_id", "project_id", "location", "user_email", "reservation_id", "start_time",
               "run_seconds", "delay_seconds"}};
  if (entries_.empty()) return table;
  std::ranges::stable_sort(entries_, std::greater(), &Entry::delay_seconds);
  entries_.resize(std::min(entries_.size(), sim::Delays::kSlowestKept));
  std::vector<std::string> keys(entries_.size());
  std::ranges::transform(entries_, keys.begin(),
                         [](const Entry& entry) { return fmt::to_string(entry.job.key); });
  std::map<int64_t, Row> names;
  store::Result rows = reader.query(
      fmt::format("SELECT job_key, job_id, project_id, location, user_email FROM job_facts "
                  "WHERE job_key IN ({})",
                  join(keys, ", ")));
  while (rows.next()) {
    names[rows.integer(0)] = {rows.value(1), rows.value(2), rows.value(3), rows.value(4)};
  }
  for (const Entry& entry : entries_) {
    Row& row = table.rows.emplace_back(names[entry.job.key]);
    row.resize(4);
    row.insert(row.end(), {entry.reservation_id, Time::at(entry.job.start), entry.job.seconds,
                           entry.delay_seconds});
  }
  return table;
}

}  // namespace slotwise::planner
