#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/request.h"

namespace slotwise::bigquery {

constexpr std::string_view kGoogleEndpoint = "https://bigquery.googleapis.com";
constexpr Second kRetention = 180 * kDay;  // of BigQuery's views

// What to copy and how: the configuration's [bigquery], with the request's options laid over it.
struct Settings {
  std::string project;        // runs the queries and pays for them
  std::string scope;          // organization, folder or project
  std::string scope_project;  // whose organization, folder or own jobs are read
  std::vector<std::string> admin_projects;
  std::vector<std::string> locations;
  Second from = 0;

  bool summarizes = false;                // --detail summary
  bool replaces_summaries = false;        // with jobs, all the way back to `from`
  std::set<std::string> label_keys;       // that summaries keep
  int64_t notable_jobs = 20;              // of each kind, for each reservation and hour
  std::optional<double> runaway_slot_ms;  // jobs that use this much are notable too

  std::string endpoint;
  std::string ca_file;
  Second retry_for = kMinute;

  bool store_query_text = false;
  std::string user_hash_key_file;  // empty when addresses are stored as they are

  Second poll_interval = 15 * kMinute;  // of the job views and RESERVATIONS_TIMELINE
  Second settings_interval = kHour;     // of the other views
  int64_t max_bytes_billed = 0;
  double monthly_budget = 0;
  std::function<std::optional<double>(const std::string& location)> price_per_tib;
};

bool is_configured(const Config& config);

// Throws UsageError for a value that is missing or makes no sense. It leaves price_per_tib unset.
Settings read_settings(const Request& request);

// A commented configuration file that gives these settings, and `from` if it is not empty.
std::string configuration_text(const Settings& settings, const std::string& from);

}  // namespace slotwise::bigquery
