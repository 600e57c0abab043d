#pragma once

#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "bigquery/api.h"
#include "bigquery/queries.h"

namespace slotwise::bigquery {

constexpr std::string_view kOwnJobPrefix = "slotwise_";

struct Usage {
  int64_t queries = 0;
  int64_t bytes_billed = 0;

  Usage& operator+=(const Usage& more) {
    queries += more.queries;
    bytes_billed += more.bytes_billed;
    return *this;
  }
};
using UsageByLocation = std::map<std::string, Usage>;

// A query that has run, with its first rows.
struct Finished {
  Query query;
  std::string job_id;
  std::string principal;       // who ran it
  std::string reservation_id;  // where it ran; empty on demand
  int64_t bytes_billed = 0;
  int64_t total_rows = 0;
  std::vector<Page> first_pages;
};

// Runs queries as labelled, capped jobs of the settings' project. For any thread.
class Client {
 public:
  explicit Client(const Settings& settings) : settings_(settings), api_(settings) {}

  Api& api() { return api_; }

  // These two are free: they are dry runs.
  ColumnPaths columns(const ViewAddress& view);
  int64_t estimated_bytes(const Query& query);

  // If it throws, the job has ended or has been told to.
  Finished run(const Query& query);
  // Visits every row in order, on this thread, while later pages are fetched on others.
  void read(Finished finished, const Progress& progress, const std::function<void(Cells)>& visit);

  // What has been billed since the last call.
  UsageByLocation take_usage();

 private:
  Reply dry_run(const Query& query);
  Reply run_job(const Query& query, const std::string& job_id);
  Finished run_once(const Query& query);
  std::vector<Page> fetch_rows(const Finished& finished, int64_t first, int64_t& total_rows);
  std::string path(std::string_view resource, const Query& query) const;

  const Settings& settings_;
  Api api_;
  std::mutex mutex_;
  std::map<ViewAddress, ColumnPaths> columns_;
  UsageByLocation usage_;
};

}  // namespace slotwise::bigquery
