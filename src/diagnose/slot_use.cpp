#include "diagnose/slot_use.h"

#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "base/text.h"
#include "base/units.h"
#include "store/job_seconds.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

// Slot time by job, within a set of seconds.
class JobSums {
 public:
  using Sum = std::pair<int64_t, int64_t>;  // job key and slot-ms

  JobSums(store::Reader& reader, const WindowSet& seconds, const std::string& where)
      : reader_(reader), seconds_(seconds), where_(where) {
    const Window all = seconds.hull().outer(kQuarterHour);
    const Window whole = std::ranges::max(seconds, {}, &Window::seconds).inner(kQuarterHour);
    for (const Window quarters : WindowSet(whole).gaps(all)) unpack(quarters);
    if (!whole.empty()) add_whole(whole);
    sums.insert(sums.end(), unpacked_.begin(), unpacked_.end());
  }

  std::vector<Sum> sums;
  bool estimated = false;

 private:
  std::string rows_in(Window quarters) const {
    return fmt::format(" FROM job_use WHERE {} AND counted AND slot_ms > 0 AND ({})",
                       store::seconds_in("period", quarters), where_);
  }

  void unpack(Window quarters) {
    auto rows = reader_.stream("SELECT period, job_key, estimated, seconds" + rows_in(quarters));
    while (rows.next()) {
      int64_t slot_ms = 0;
      store::for_each_job_second(rows.text(3), rows.integer(0), [&](const JobSecond& second) {
        if (seconds_.contains(second.second)) slot_ms += second.slot_ms;
      });
      if (slot_ms == 0) continue;
      unpacked_[rows.integer(1)] += slot_ms;
      estimated = estimated || rows.integer(2) != 0;
    }
  }

  void add_whole(Window quarters) {
    auto rows = reader_.stream("SELECT job_key, sum(slot_ms)::BIGINT, bool_or(estimated)" +
                               rows_in(quarters) + " GROUP BY job_key");
    while (rows.next()) {
      const auto edge = unpacked_.extract(rows.integer(0));
      sums.emplace_back(rows.integer(0), rows.integer(1) + (edge ? edge.mapped() : 0));
      estimated = estimated || rows.integer(2) != 0;
    }
  }

  store::Reader& reader_;
  const WindowSet& seconds_;
  const std::string& where_;
  std::unordered_map<int64_t, int64_t> unpacked_;
};

// Nearly all jobs were created shortly before they ran; only continuous queries need the long way.
std::vector<Holder> with_records(const analysis::Selection& selection,
                                 std::map<int64_t, int64_t> slot_ms_by_key, Window used) {
  std::vector<Holder> holders;
  for (const Second lookback : {kJobLookback, kLongestJob}) {
    if (slot_ms_by_key.empty()) break;
    std::vector<std::string> keys;
    keys.reserve(slot_ms_by_key.size());
    for (const auto& [key, slot_ms] : slot_ms_by_key) keys.push_back(std::to_string(key));
    const std::string where = fmt::format(
        "{} AND job_key IN ({})", store::times_in("creation_time", {used.from - lookback, used.to}),
        join(keys, ","));
    for (JobRecord& job : read_jobs(selection.reader(), where, selection.request())) {
      const int64_t slot_ms = slot_ms_by_key.extract(job.key).mapped();
      holders.push_back({std::move(job), slot_ms});
    }
  }
  std::ranges::sort(
      holders, {}, [](const Holder& holder) { return std::pair(-holder.slot_ms, holder.job.key); });
  return holders;
}

}  // namespace

int64_t JobUse::slot_ms() const {
  int64_t sum = 0;
  for (const JobSecond& second : seconds) sum += second.slot_ms;
  return sum;
}

const JobSecond* JobUse::at(Second second) const {
  const auto found = std::ranges::lower_bound(seconds, second, {}, &JobSecond::second);
  return found != seconds.end() && found->second == second ? &*found : nullptr;
}

std::optional<double> JobUse::contention_share() const {
  const auto is_told = [](const JobSecond& second) { return second.runnable_units.has_value(); };
  if (estimated || std::ranges::none_of(seconds, is_told)) return std::nullopt;
  const auto waits = [](const JobSecond& second) { return second.runnable_units > 0; };
  return static_cast<double>(std::ranges::count_if(seconds, waits)) / seconds.size();
}

JobUse read_job_use(store::Reader& reader, const JobRecord& job) {
  JobUse use{.reservation_id = job.reservation_id};
  auto rows = reader.query(fmt::format(
      "SELECT period, seconds, estimated, reservation_id FROM job_use WHERE {} AND job_key = {}",
      store::seconds_in("period", job.lifetime().outer(kQuarterHour)), job.key));
  while (rows.next()) {
    store::for_each_job_second(rows.text(1), rows.integer(0),
                               [&](const JobSecond& second) { use.seconds.push_back(second); });
    use.estimated = use.estimated || rows.integer(2) != 0;
    if (use.reservation_id.empty()) use.reservation_id = rows.text(3);
  }
  std::ranges::sort(use.seconds, {}, &JobSecond::second);
  return use;
}

std::vector<store::DemandSecond> read_demand(store::Reader& reader, std::string_view reservation_id,
                                             Window window) {
  std::vector<store::DemandSecond> seconds;
  if (window.empty()) return seconds;
  store::scan_demand(reader, window, "reservation_id = " + store::quoted(reservation_id),
                     [&](const store::DemandHour& hour) {
                       seconds.insert(seconds.end(), hour.seconds.begin(), hour.seconds.end());
                     });
  return seconds;
}

Holders read_holders(const analysis::Selection& selection, const WindowSet& seconds,
                     const std::string& where, size_t most) {
  if (seconds.empty()) return {};
  JobSums jobs(selection.reader(), seconds, where);
  Holders holders{.jobs = std::ssize(jobs.sums), .estimated = jobs.estimated};
  for (const auto& [key, slot_ms] : jobs.sums) holders.slot_ms += slot_ms;
  const auto last = jobs.sums.begin() + std::min(most, jobs.sums.size());
  std::ranges::partial_sort(jobs.sums, last, {}, [](const JobSums::Sum& sum) {
    return std::pair(-sum.second, sum.first);
  });
  holders.heaviest = with_records(selection, {jobs.sums.begin(), last}, seconds.hull());
  return holders;
}

Table holder_table(const Holders& holders, Second seconds, int64_t all_slot_ms) {
  Table table{{"job_id", "project_id", "location", "name", "user_email", "reservation_id",
               "slot_hours", "avg_slots", "share"}};
  for (const auto& [job, slot_ms] : holders.heaviest) {
    table.rows.push_back({job.job_id, text_or_null(job.project_id), job.location,
                          text_or_null(job.name()), text_or_null(job.user_email),
                          text_or_null(job.reservation_id), slot_ms / kSlotMsPerHour,
                          ratio(slot_ms / 1000.0, seconds), ratio(slot_ms, all_slot_ms)});
  }
  return table;
}

}  // namespace slotwise::diagnose
