#include "bigquery/client.h"

#include <random>

#include "base/http_client.h"

namespace slotwise::bigquery {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kLongestQuery = 30min;
constexpr int64_t kRowsPerRange = 10'000;
constexpr size_t kRangesAhead = 4;
constexpr int kMostEmptyPages = 5;
constexpr int kMostReruns = 4;
constexpr std::string_view kLabels = R"({"tool":"slotwise"})";

std::string new_job_id() {
  std::random_device random;
  return fmt::format("{}{:08x}{:08x}{:08x}{:08x}", kOwnJobPrefix, random(), random(), random(),
                     random());
}

// The job itself failed for a passing reason: only a new job, with a new ID, can do better.
bool is_rerunnable(std::string_view reason) {
  return reason == "jobBackendError" || reason == "jobInternalError" ||
         reason == "jobRateLimitExceeded" || reason == "backendError" ||
         reason == "internalError" || reason == "rateLimitExceeded";
}

void check_deadline(Clock::time_point started) {
  if (Clock::now() - started < kLongestQuery) return;
  throw Error(
      "a query has not finished in {} minutes; `slotwise doctor` tells whether it queues "
      "in a reservation",
      kLongestQuery.count());
}

}  // namespace

std::string Client::path(std::string_view resource, const Query& query) const {
  return fmt::format("{}/{}?location={}&prettyPrint=false", settings_.project, resource,
                     query.location);
}

Reply Client::dry_run(const Query& query) {
  return api_.call(
      settings_.project + "/queries",
      fmt::format(R"({{"query":{},"useLegacySql":false,"dryRun":true,"location":{},"labels":{}}})",
                  in_quotes(query.sql), in_quotes(query.location), kLabels));
}

ColumnPaths Client::columns(const ViewAddress& view) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = columns_.find(view); known != columns_.end()) return known->second;
  }
  ColumnPaths paths = dry_run(all_columns_query(view)).column_paths();
  // Taken at its word, such a reply would silently drop every newer column.
  if (paths.empty()) throw Error("BigQuery named no columns for {}", view.path());
  const std::scoped_lock lock(mutex_);
  return columns_[view] = std::move(paths);
}

int64_t Client::estimated_bytes(const Query& query) {
  return dry_run(query).integer("/totalBytesProcessed").value_or(0);
}

// The ID is ours, so a request that is sent twice starts, and bills, one job.
Reply Client::run_job(const Query& query, const std::string& job_id) {
  const std::string job = fmt::format(
      R"({{"jobReference":{{"projectId":{},"location":{},"jobId":{}}},"configuration":{{)"
      R"("labels":{},"jobTimeoutMs":"{}",)"
      R"("query":{{"query":{},"useLegacySql":false,"maximumBytesBilled":"{}"}}}}}})",
      in_quotes(settings_.project), in_quotes(query.location), in_quotes(job_id), kLabels,
      std::chrono::milliseconds(kLongestQuery).count(), in_quotes(query.sql),
      settings_.max_bytes_billed);
  try {
    const Reply inserted = api_.call(settings_.project + "/jobs", job);
    if (inserted.text("/status/state") == "DONE") return inserted;
  } catch (const Refusal& refusal) {
    if (refusal.reason != "duplicate") throw;
  }

  const auto started = Clock::now();
  Backoff until_visible(api_, settings_.retry_for);
  for (auto interval = 50ms;; interval = std::min(interval * 3 / 2, 2000ms)) {
    api_.pause(interval);
    check_deadline(started);
    try {
      const Reply state = api_.call(path("jobs/" + job_id, query));
      if (state.text("/status/state") == "DONE") return state;
    } catch (const Refusal& refusal) {
      if (refusal.reason != "notFound" || !until_visible.wait()) throw;
    }
  }
}

Finished Client::run_once(const Query& query) {
  Finished finished{query, new_job_id()};
  const Reply job = [&] {
    try {
      return run_job(query, finished.job_id);
    } catch (const Refusal&) {
      throw;
    } catch (const Error&) {
      api_.post_once(path("jobs/" + finished.job_id + "/cancel", query));
      throw;
    }
  }();
  finished.principal = job.text("/user_email");
  finished.reservation_id = job.text("/statistics/reservation_id");
  finished.bytes_billed = job.integer("/statistics/query/totalBytesBilled").value_or(0);
  {
    const std::scoped_lock lock(mutex_);
    usage_[query.location] += {1, finished.bytes_billed};
  }
  if (const auto reason = job.text("/status/errorResult/reason"); !reason.empty()) {
    throw Refusal(reason, job.text("/status/errorResult/message"));
  }
  finished.first_pages = fetch_rows(finished, 0, finished.total_rows);
  return finished;
}

Finished Client::run(const Query& query) {
  Backoff backoff(api_, settings_.retry_for);
  for (int reruns = 0;; ++reruns) {
    try {
      return run_once(query);
    } catch (const Refusal& refusal) {
      if (!is_rerunnable(refusal.reason) || reruns == kMostReruns || !backoff.wait()) throw;
    }
  }
}

// One range of rows. BigQuery cuts pages where it likes, so a range may take several.
std::vector<Page> Client::fetch_rows(const Finished& finished, int64_t first, int64_t& total_rows) {
  const auto started = Clock::now();
  const std::string results = path("queries/" + finished.job_id, finished.query);
  std::vector<Page> pages;
  std::string position = fmt::format("startIndex={}", first);
  int64_t next = first;
  for (int empty_pages = 0;;) {
    const Reply reply = api_.call(
        fmt::format("{}&maxResults={}&{}", results, first + kRowsPerRange - next, position));
    if (!reply.is_true("/jobComplete")) {
      check_deadline(started);
      api_.pause(200ms);
      continue;
    }
    total_rows = reply.integer("/totalRows").value_or(-1);
    const size_t rows = pages.emplace_back(reply, finished.query.columns).size();
    next += static_cast<int64_t>(rows);
    const int64_t end = std::min(total_rows, first + kRowsPerRange);
    if (next == end) return pages;
    empty_pages = rows == 0 ? empty_pages + 1 : 0;
    const std::string_view token = reply.text("/pageToken");
    if (next > end || token.empty() || empty_pages > kMostEmptyPages) {
      throw Error("BigQuery sent {} of a result's {} rows", next, total_rows);
    }
    position = "pageToken=" + url_encoded(token);
  }
}

void Client::read(Finished finished, const Progress& progress,
                  const std::function<void(Cells)>& visit) {
  std::vector<Page> pages = std::move(finished.first_pages);
  std::deque<std::future<std::vector<Page>>> ranges;
  int64_t requested = kRowsPerRange;
  for (int64_t visited = kRowsPerRange;; visited += kRowsPerRange) {
    for (; requested < finished.total_rows && ranges.size() < kRangesAhead;
         requested += kRowsPerRange) {
      ranges.push_back(std::async(std::launch::async, [this, &finished, requested] {
        int64_t total_rows = 0;
        return fetch_rows(finished, requested, total_rows);
      }));
    }
    for (const Page& page : pages) {
      for (size_t row = 0; row < page.size(); ++row) visit(page[row]);
    }
    if (ranges.empty()) return;
    pages = api_.await(ranges.front(), progress, "",
                       static_cast<double>(visited) / static_cast<double>(finished.total_rows));
    ranges.pop_front();
  }
}

UsageByLocation Client::take_usage() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(usage_, {});
}

}  // namespace slotwise::bigquery
