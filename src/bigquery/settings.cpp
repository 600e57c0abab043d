#include "bigquery/settings.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/http_client.h"
#include "base/resources.h"
#include "base/text.h"
#include "base/zone.h"
#include "bigquery/queries.h"
#include "model/reservation_id.h"

namespace slotwise::bigquery {
namespace {

// BigQuery holds the cap against an estimate that ignores clustering and can be far too high.
constexpr double kDefaultCapGib = 1024;
constexpr double kDefaultMonthlyBudget = 25;

std::vector<std::string> given(const Request& request, std::string_view option,
                               std::string_view key) {
  return request.options.has(option) ? request.options.all(option)
                                     : request.config.table("bigquery").texts(key);
}

std::string one_given(const Request& request, std::string_view option, std::string_view key,
                      std::string_view otherwise) {
  const auto values = given(request, option, key);
  return values.empty() ? std::string(otherwise) : values.back();
}

// These names go between backticks and into URLs.
std::string checked_name(const std::string& name, std::string_view what) {
  constexpr std::string_view kAllowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:";
  if (name.empty() || name.find_first_not_of(kAllowed) != std::string::npos) {
    throw UsageError("'{}' is not {}", name, what);
  }
  return name;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (!std::ranges::contains(names, name)) names.push_back(name);
}

void read_source(const Request& request, Settings& settings) {
  constexpr std::string_view kProjectId = "a project ID";
  settings.project = one_given(request, "project", "project", "");
  if (settings.project.empty()) {
    throw UsageError("name the project that runs the queries with --project, or run slotwise init");
  }
  checked_name(settings.project, kProjectId);
  settings.scope_project = checked_name(
      one_given(request, "scope-project", "scope_project", settings.project), kProjectId);
  for (const std::string& project : given(request, "admin-project", "admin_projects")) {
    add_once(settings.admin_projects, checked_name(project, kProjectId));
  }
  if (settings.admin_projects.empty()) settings.admin_projects = {settings.project};
  for (const std::string& location : given(request, "location", "locations")) {
    add_once(settings.locations, checked_name(canonical_location(location), "a location"));
  }
  if (settings.locations.empty()) settings.locations = {"US"};

  settings.scope = to_lower(one_given(request, "scope", "scope", "organization"));
  if (settings.scope != "organization" && settings.scope != "folder" &&
      settings.scope != "project") {
    throw UsageError("--scope is organization, folder or project, not '{}'", settings.scope);
  }
}

void read_detail(const Request& request, Settings& settings) {
  const std::string detail = one_given(request, "detail", "detail", "jobs");
  if (detail != "jobs" && detail != "summary") {
    throw UsageError("--detail is jobs or summary, not '{}'", detail);
  }
  settings.summarizes = detail == "summary";
  settings.replaces_summaries =
      !settings.summarizes && request.options.has("detail") && request.options.has("from");
  for (const std::string& key : given(request, "label-key", "label_keys")) {
    if (key.empty() || key.contains(',') || key.contains('=')) {
      throw UsageError("'{}' is not a label's key", key);
    }
    settings.label_keys.insert(key);
  }
}

Second read_from(const Request& request) {
  const std::string from = one_given(request, "from", "from", "");
  if (from.empty()) return 0;
  const Second now = to_second(request.now);
  if (const auto length = parse_duration(from)) return floor_to(now - *length, kHour);
  const Second time = to_second(Zone().parse_option("from", from));
  if (time >= now) throw UsageError("--from {} is not in the past", from);
  return floor_to(time, kMinute);
}

std::string read_endpoint(const Request& request) {
  std::string url = one_given(request, "endpoint", "endpoint", kGoogleEndpoint);
  if (!url.starts_with("https://") && !is_loopback_http(url)) {
    throw UsageError(
        "--endpoint receives your access token, so it must be https:// or on loopback");
  }
  while (url.ends_with('/')) url.pop_back();
  constexpr std::string_view kApiPath = "/bigquery/v2";
  if (url.ends_with(kApiPath)) url.resize(url.size() - kApiPath.size());
  return url;
}

double positive(const Config& table, std::string_view key, double otherwise) {
  const double value = table.number(key).value_or(otherwise);
  if (value > 0 && value < 1e9) return value;
  throw Error("{}: 'bigquery.{}' must be above 0 and below a billion", table.source(), key);
}

}  // namespace

bool is_configured(const Config& config) { return config.has("bigquery.project"); }

Settings read_settings(const Request& request) {
  const Config table = request.config.table("bigquery");
  Settings settings;
  read_source(request, settings);
  read_detail(request, settings);
  settings.notable_jobs =
      static_cast<int64_t>(std::ceil(positive(table, "notable_jobs", settings.notable_jobs)));
  settings.from = read_from(request);
  settings.endpoint = read_endpoint(request);
  settings.ca_file = table.path("ca_file").value_or("");
  settings.retry_for = table.duration("retry_for").value_or(settings.retry_for);
  settings.store_query_text = table.flag("store_query_text").value_or(false);
  settings.user_hash_key_file = table.path("user_hash_key_file").value_or("");
  settings.poll_interval = table.duration("poll_interval").value_or(settings.poll_interval);
  settings.settings_interval =
      table.duration("settings_interval").value_or(settings.settings_interval);
  settings.max_bytes_billed =
      static_cast<int64_t>(positive(table, "max_query_gib", kDefaultCapGib) * (1 << 30));
  settings.monthly_budget = positive(table, "monthly_budget", kDefaultMonthlyBudget);
  return settings;
}

std::string configuration_text(const Settings& settings, const std::string& from) {
  const auto line = [](std::string_view key, const std::string& value, std::string_view usual) {
    const bool is_usual = value.empty() || value == usual;
    return fmt::format("{}{} = {}", is_usual ? "# " : "", key, in_quotes(is_usual ? usual : value));
  };
  return fmt::format(
      fmt::runtime(resource("data/configuration.toml.in")),
      fmt::arg("project", in_quotes(settings.project)),
      fmt::arg("admin_projects", in_quotes(settings.admin_projects)),
      fmt::arg("locations", in_quotes(settings.locations)),
      fmt::arg("scope", in_quotes(settings.scope)),
      fmt::arg("scope_project", line("scope_project", settings.scope_project, settings.project)),
      fmt::arg("detail", line("detail", settings.summarizes ? "summary" : "", "jobs")),
      fmt::arg("label_keys",
               in_quotes(std::vector(settings.label_keys.begin(), settings.label_keys.end()))),
      fmt::arg("from", line("from", from, "180d")),
      fmt::arg("endpoint", line("endpoint", settings.endpoint, kGoogleEndpoint)));
}

}  // namespace slotwise::bigquery
