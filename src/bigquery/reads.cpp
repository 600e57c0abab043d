#include "bigquery/reads.h"

#include <algorithm>

#include "bigquery/summary_reads.h"
#include "bigquery/usual_runs.h"
#include "store/sql.h"

namespace slotwise::bigquery {
namespace {

constexpr Second kChangeRetention = 41 * kDay;
constexpr Second kFirstWindow = 6 * kHour;
constexpr Second kLongestWindow = 7 * kDay;
constexpr size_t kMostJobsNamed = 500;
constexpr size_t kMostJobsBesideSums = 2000;

// Newest first. Short windows fill an empty dashboard soon; long ones rescan fewer partitions for
// the jobs that reach into them.
std::vector<Window> slices(const WindowSet& wanted, Second until, bool is_first_sync) {
  const Second shortest = is_first_sync ? kFirstWindow : kLongestWindow;
  std::vector<Window> windows;
  for (auto gap = wanted.end(); gap != wanted.begin();) {
    for (Window rest = *--gap; !rest.empty(); rest.to = windows.back().from) {
      const Second length = std::clamp(3 * (until - rest.to), shortest, kLongestWindow);
      const Second from = floor_to(rest.to - length, length < kDay ? kHour : kDay);
      windows.push_back({std::max(rest.from, from), rest.to});
    }
  }
  return windows;
}

// The newest jobs lie in partitions that a poll's summary scans anyway, so it brings them for free.
void take_along(std::vector<UnfinishedJob>& jobs, SummaryFilter& summary) {
  while (!jobs.empty() && jobs.back().created >= summary.window.from - summary.lookback &&
         summary.followed_job_ids.size() < kMostJobsBesideSums) {
    summary.followed_job_ids.push_back(std::move(jobs.back().job_id));
    jobs.pop_back();
  }
}

class Planner {
 public:
  Planner(store::Reader& reader, const Ledger& ledger, const Settings& settings, Second until)
      : reader_(reader),
        ledger_(ledger),
        settings_(settings),
        until_(until),
        oldest_kept_(ceil_to(until - kRetention, kHour)) {}

  void add_settings(const ViewAddress& address, Occasion occasion) {
    // A minute early, lest a poll that comes just short of the interval put it off to the next.
    const Second due = ledger_.last_read(address) + settings_.settings_interval - kMinute;
    if (occasion == Occasion::scheduled && until_ < due) return;
    Read read{address.name == kProjectOptions ? ReadKind::options : ReadKind::capacity, address};
    read.is_routine = true;
    if (read.kind == ReadKind::capacity && !find_view(address.name)->is_snapshot()) {
      const Second newest = covered(address).hull().to;
      read.window = {std::max<Second>(0, newest - kDay), kForever};
      read.covers = {until_ - kChangeRetention, until_};
    }
    plan_.reads.push_back(read);
    plan_.swept.push_back(address);
  }

  void add_capacity_timeline(const ViewAddress& address) {
    const Need need = need_of(address, oldest_kept_);
    for (const Window window : slices(need.windows, until_, need.newest == 0)) {
      timed_.push_back({ReadKind::capacity, address, window, window, {}, need.is_poll(window)});
    }
  }

  void add_jobs(const ViewAddress& address) {
    // Jobs that BigQuery has forgotten may have reached into the first days that it keeps.
    const Second oldest_whole = oldest_kept_ + kJobLookback;
    const Need need = need_of(address, oldest_whole);
    const SummaryReads summaries(reader_, settings_, address, ledger_.open_since(address), until_);
    const auto [as_jobs, as_sums] = summaries.divide(need.windows, oldest_whole);
    if (need.newest == 0 && !need.windows.empty()) {
      const Window wanted = need.windows.hull();
      plan_.reads.push_front(
          {ReadKind::size, address, wanted.clip({until_ - kLongestWindow, until_}), wanted});
    }
    if (settings_.summarizes || summaries.has_any(kAllTime)) plan_.summarized.push_back(address);
    plan_.reads.append_range(summaries.corrections(as_jobs, as_sums));
    for (const Window covers : slices(as_jobs, until_, need.newest == 0)) {
      const Second from =
          covers.from == oldest_whole ? std::max(oldest_kept_, settings_.from) : covers.from;
      Read read{ReadKind::jobs, address, {std::min(from, covers.from), covers.to}, covers};
      read.needs_whole_hours = summaries.has_any(covers);
      read.is_routine = need.is_poll(covers) && !read.needs_whole_hours;
      // A poll follows on from a read that named every unfinished job, so it need not look back.
      const Second start = read.window.from;
      const Second created = read.is_routine ? floor_to(start, kDay) : start - kJobLookback;
      read.jobs = {{created, covers.to}, start, {read.is_routine ? start : created, until_}};
      if (covers.to == until_) {
        if (need.newest == 0 || read.needs_whole_hours)
          find_long_running(address, created, as_jobs);
        plan_.reads.append_range(
            reads_of_unfinished(address, jobs_to_follow(address, created, need.newest), until_));
      }
      timed_.push_back(read);
    }
    if (as_sums.empty()) return;
    const bool is_poll = !need.poll.empty() && need.windows == WindowSet(need.poll);
    if (!is_poll) find_long_running(address, until_ - kJobLookback, as_sums);
    std::vector<UnfinishedJob> followed = jobs_to_follow(address, until_, need.newest);
    for (const Window covers : slices(as_sums, until_, need.newest == 0)) {
      Read& read = timed_.emplace_back(summaries.read_of(covers, is_poll));
      if (is_poll && as_jobs.empty() && covers == as_sums.hull())
        take_along(followed, read.summary);
    }
    plan_.reads.append_range(reads_of_unfinished(address, followed, until_));
  }

  SyncPlan finish() {
    std::ranges::stable_sort(timed_, std::greater(),
                             [](const Read& read) { return read.window.to; });
    plan_.reads.insert(plan_.reads.end(), timed_.begin(), timed_.end());
    return std::move(plan_);
  }

 private:
  struct Need {
    WindowSet windows;
    Second newest = 0;  // the end of what was read before
    Window poll;        // empty when more is due

    bool is_poll(Window window) const { return window == poll; }
  };

  WindowSet covered(const ViewAddress& address) const {
    const auto& sources = store::coverage(reader_).sources;
    const auto found =
        std::ranges::find(sources, source_of(address), &store::SourceCoverage::source);
    return found == sources.end() ? WindowSet() : found->windows.clip({0, until_});
  }

  // Gaps, the trailing window for late rows, and once a day everything since the last such sweep.
  Need need_of(const ViewAddress& address, Second oldest) {
    const Window wanted{std::max(oldest, settings_.from), until_};
    const WindowSet read = covered(address);
    Need need{read.gaps(wanted), read.hull().to};
    const Second last_sweep = ledger_.last_read(address);
    const bool is_sweep = until_ - last_sweep >= kDay;
    if (is_sweep) plan_.swept.push_back(address);
    const Second again_from = is_sweep && last_sweep > 0 ? last_sweep : need.newest;
    const Window again = wanted.clip({again_from - kLateRows, until_});
    need.windows.add(again);
    if (again_from == need.newest && read.contains(again.from) && again.seconds() < kDay)
      need.poll = again;
    return need;
  }

  // The jobs that these two name are read before the newest window claims its coverage.
  void find_long_running(const ViewAddress& address, Second before, const WindowSet& wanted) {
    const Second from = wanted.hull().from;
    plan_.reads.push_back({.kind = ReadKind::long_running,
                           .address = address,
                           .window = {std::max(from - kLongestJob, oldest_kept_), before},
                           .jobs = {.active_from = from}});
  }

  std::vector<UnfinishedJob> jobs_to_follow(const ViewAddress& address, Second before,
                                            Second read_until) {
    if (read_until == 0) return {};
    auto rows = reader_.query(store::sql_file(
        "bigquery/jobs_to_follow",
        {{"location", store::quoted(address.location)},
         {"created", store::times_in("creation_time", {read_until - kLongestJob, before})},
         {"read_until", store::literal(Time::at(read_until))},
         {"late_rows_from", store::literal(Time::at(read_until - kLateRows))}}));
    std::vector<UnfinishedJob> jobs;
    while (rows.next()) {
      jobs.push_back({std::string(rows.text(0)), std::string(rows.text(1)),
                      to_second(rows.integer(2)), to_second(rows.integer(3))});
    }
    return jobs;
  }

  store::Reader& reader_;
  const Ledger& ledger_;
  const Settings& settings_;
  Second until_;
  Second oldest_kept_;
  SyncPlan plan_;
  std::vector<Read> timed_;
};

}  // namespace

SyncPlan plan_reads(store::Reader& reader, const Ledger& ledger, const Settings& settings,
                    Second until, Occasion occasion) {
  Planner planner(reader, ledger, settings, until);
  for (const std::string& location : settings.locations) {
    for (const std::string& admin_project : settings.admin_projects) {
      for (const View& declared : all_views()) {
        const ViewAddress address{admin_project, location, declared.name};
        if (declared.id == ViewId::reservations_timeline) {
          planner.add_capacity_timeline(address);
        } else if (!declared.is_job_view()) {
          planner.add_settings(address, occasion);
        }
      }
      planner.add_settings({admin_project, location, kProjectOptions}, occasion);
    }
    planner.add_jobs(job_view(settings, location));
  }
  return planner.finish();
}

std::vector<Read> plan_follow_ups(store::Reader& reader, const Settings& settings,
                                  const ViewAddress& jobs, Second until) {
  std::vector<Read> reads = SummaryReads(reader, settings, jobs, 0, until).late_recounts();
  if (const auto since = store::runs_unread_since(reader, jobs.location)) {
    reads.append_range(reads_of_usual_runs(reader, settings, jobs, {*since, until}));
  }
  return reads;
}

std::vector<Read> reads_of_unfinished(const ViewAddress& address,
                                      const std::vector<UnfinishedJob>& jobs, Second until) {
  std::vector<Read> reads;
  for (const UnfinishedJob& job : jobs) {
    if (reads.empty() || reads.back().jobs.job_ids.size() == kMostJobsNamed ||
        floor_to(reads.back().jobs.created.from, kDay) != floor_to(job.created, kDay)) {
      reads.push_back({.kind = ReadKind::jobs,
                       .address = address,
                       .jobs = {.created = {job.created}, .seconds = {until, until}},
                       .is_routine = true});
    }
    JobFilter& filter = reads.back().jobs;
    filter.created.to = job.created + 1;
    filter.seconds.from = std::min(filter.seconds.from, job.read_until - kLateRows);
    filter.job_ids.push_back(job.job_id);
    if (!std::ranges::contains(filter.projects, job.project_id)) {
      filter.projects.push_back(job.project_id);
    }
  }
  return reads;
}

std::vector<Read> halves(const Read& read, const Refusal& refusal) {
  const bool is_too_large = refusal.reason == "responseTooLarge" ||
                            refusal.reason == "resourcesExceeded" || refusal.reason == "timeout";
  // A partition is a day, so a shorter window scans no fewer bytes.
  const bool scans_too_much =
      refusal.reason == "bytesBilledLimitExceeded" && read.window.seconds() > kDay;
  const bool is_timed = read.kind == ReadKind::jobs || read.needs_whole_hours ||
                        (read.kind == ReadKind::capacity && read.window == read.covers);
  const Second length = read.window.seconds();
  const Second step = length < 2 * kHour && !read.needs_whole_hours ? kMinute : kHour;
  if (!(is_too_large || scans_too_much) || !is_timed || length < 2 * step) return {};
  const Second middle = floor_to(read.window.from + length / 2, step);
  std::vector<Read> both{read, read};
  both[0].window.from = both[0].jobs.active_from = middle;
  both[0].jobs.created.from = std::max(read.jobs.created.from, middle - kJobLookback);
  both[1].window.to = both[1].jobs.created.to = middle;
  for (Read& half : both) {
    half.covers = read.covers.clip(half.window);
    half.summary.window = half.window;
  }
  // A poll has not looked for long jobs, so it must go on reaching back to the oldest open one.
  if (read.is_routine) both[0].summary.lookback += middle - read.window.from;
  return both;
}

Query query_of(const Read& read, const Settings& settings, const ColumnPaths& present) {
  switch (read.kind) {
    case ReadKind::jobs:
      return jobs_query(settings, read.address.location, present, read.jobs);
    case ReadKind::long_running:
      return long_jobs_query(read.address, read.window, read.jobs.active_from);
    case ReadKind::summary:
      return summary_query(settings, read.address.location, present, read.summary);
    case ReadKind::usual_runs:
      return read.query;
    case ReadKind::size:
      return size_query(settings, read.address, read.window);
    case ReadKind::capacity:
      return capacity_query(read.address, present, read.window);
    case ReadKind::options:
      return project_options_query(read.address);
  }
  std::unreachable();
}

store::Source source_of(const ViewAddress& address) {
  // Any project of an organization sees the same jobs.
  return {find_view(address.name)->id, address.location,
          address.scope.empty() ? "project" : address.scope,
          address.scope == "organization" ? "" : address.project};
}

}  // namespace slotwise::bigquery
