#include "store/demand.h"

#include <ankerl/unordered_dense.h>
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "store/hour_sum.h"
#include "store/job_seconds.h"
#include "store/packed_demand.h"
#include "store/pieces.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

constexpr int64_t kRowsInPiece = 400'000;

// The rows of job_use in one hour of one reservation.
struct JobsHour {
  Second hour = 0;
  std::string location;
  std::string reservation_id;
  std::string edition;
  VarintWriter rows;  // for each, its period's place in the hour and its packed seconds

  auto order() const { return std::tie(hour, location, reservation_id); }
};

// Sorted here: DuckDB would copy each row's seconds three times to do it.
std::vector<JobsHour> read_hours(Connection& connection, Window periods, const std::string& where) {
  std::vector<JobsHour> hours;
  ankerl::unordered_dense::map<std::string, size_t> places;
  VarintWriter key;
  std::string key_text;
  const auto turn = connection.turn();
  Result rows = connection.stream(
      fmt::format("SELECT period, location, reservation_id, edition, seconds FROM job_use "
                  "WHERE {} AND counted AND NOT is_kept(location, period) AND ({})",
                  seconds_in("period", periods), where));
  while (rows.next()) {
    const Second hour = floor_to(rows.integer(0), kHour);
    key.clear();
    key.put(hour);
    key.put_text(rows.text(1));
    key.put_text(rows.text(2));
    const auto [place, added] = places.try_emplace(key_text = key.bytes(), hours.size());
    if (added) hours.push_back({hour, std::string(rows.text(1)), std::string(rows.text(2))});
    JobsHour& jobs = hours[place->second];
    if (rows.text(3) > jobs.edition) jobs.edition = rows.text(3);
    jobs.rows.put(rows.integer(0) - hour);
    jobs.rows.put_text(rows.text(4));
  }
  return hours;
}

void add_seconds(const JobsHour& jobs, Window window, HourSum& sum) {
  for (VarintReader rows(jobs.rows.bytes()); !rows.done();) {
    const Second period = jobs.hour + rows.number();
    for_each_job_second(rows.text(), period, [&](const JobSecond& used) {
      if (!window.contains(used.second) || (used.slot_ms == 0 && used.state == JobState::done))
        return;
      DemandSecond& demand = sum.at(used.second);
      demand.slot_ms += used.slot_ms;
      demand.running_jobs += used.state == JobState::running ? 1 : 0;
      demand.pending_jobs += used.state == JobState::pending ? 1 : 0;
    });
  }
}

}  // namespace

void scan_demand(Connection& connection, Window window, const std::string& where,
                 const DemandVisitor& visit) {
  scan_demand(connection, WindowSet(window), where, visit);
}

void scan_demand_of_jobs(Connection& connection, Window window, const std::string& where,
                         const DemandVisitor& visit) {
  const Window periods = window.outer(kQuarterHour);
  HourSum sum;
  std::vector<DemandSecond> seconds;
  for (const Window piece : periods.seconds() <= kDay ? std::vector{periods}
                                                      : even_pieces(connection, "job_use", periods,
                                                                    kHour, kRowsInPiece)) {
    std::vector<JobsHour> hours = read_hours(connection, piece.clip(periods), where);
    std::ranges::sort(hours, {}, &JobsHour::order);
    for (const JobsHour& jobs : hours) {
      add_seconds(jobs, window, sum);
      seconds.clear();
      sum.drain([&](const DemandSecond& demand) { seconds.push_back(demand); });
      if (!seconds.empty())
        visit({jobs.hour, jobs.location, jobs.reservation_id, jobs.edition, seconds});
    }
  }
}

}  // namespace slotwise::store
