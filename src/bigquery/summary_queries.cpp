#include "bigquery/summary_queries.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "store/sql.h"

namespace slotwise::bigquery {
namespace {

std::string within_any(std::string_view column, const WindowSet& windows) {
  std::vector<std::string> tests;
  for (const Window window : windows) tests.push_back(within(column, window));
  return "(" + join(tests, "\n    OR ") + ")";
}

std::string is_among(std::string_view column, const std::vector<std::string>& texts) {
  return texts.empty() ? "FALSE" : fmt::format("{} IN ({})", column, in_quotes(texts));
}

// The scalar columns of job_facts. BigQuery bills only for those that the query goes on to use.
std::string fact_fields(const ColumnPaths& present) {
  std::vector<std::string> items;
  for (const Field& field : view(ViewId::jobs).fields) {
    if (field.has(kSecret) || field.has(kLarge) || field.column() == "query_hash") continue;
    const std::string value = flattened(field, present);
    switch (field.type) {
      case FieldType::text:
      case FieldType::keyword:
      case FieldType::reservation_id:
        items.push_back(fmt::format("NULLIF({}, '') AS {}", value, field.column()));
        break;
      case FieldType::integer:
      case FieldType::boolean:
      case FieldType::time:
        items.emplace_back(field.path);
        break;
      default:
        break;
    }
  }
  return join(items, ",\n    ");
}

// The common table expressions job_facts and, if they are needed, job_use and waits.
std::string facts(const Settings& settings, const std::string& location, const ColumnPaths& present,
                  const SummaryFilter& filter) {
  const auto keys = split(filter.label_keys, ',');
  const std::string is_kept_label =
      filter.label_keys.empty() ? "FALSE" : is_among("label.key", {keys.begin(), keys.end()});
  // Whether a failed script counts depends on statements that may come after the window.
  WindowSet families = filter.created();
  families.add({filter.window.from, std::min(filter.until, filter.window.to + kScriptLife)});
  const std::string jobs =
      store::sql_file("bigquery/job_facts", {{"fields", fact_fields(present)},
                                             {"is_kept_label", is_kept_label},
                                             {"jobs", job_view(settings, location).path()},
                                             {"created", within_any("creation_time", families)},
                                             {"location", in_quotes(location)}});
  if (filter.counts_only) return '\n' + jobs;
  const std::string use = store::sql_file(
      "bigquery/job_use", {{"timeline", job_view(settings, location, ViewId::jobs_timeline).path()},
                           {"job_created", within_any("job_creation_time", filter.created())},
                           {"until", timestamp(filter.until)},
                           {"from", std::to_string(filter.window.from)},
                           {"to", std::to_string(filter.window.to)}});
  return fmt::format("\n{},\n{}", jobs, use);
}

// Brings `rows`, which has start, numbers and these keys, to the columns of every part.
std::string part(std::string_view name, const std::vector<std::string_view>& keys,
                 const std::string& rows) {
  std::string columns;
  for (const std::string_view key : summary_keys()) {
    columns +=
        fmt::format(std::ranges::contains(keys, key) ? fmt::runtime(", {}")
                                                     : fmt::runtime(", CAST(NULL AS STRING) AS {}"),
                    key);
  }
  return fmt::format("SELECT '{}' AS part, start, numbers{}\nFROM (\n{})\n", name, columns, rows);
}

std::string sum_part(const Sum& sum, Window window) {
  const bool is_use = sum.id == SumId::use;
  std::vector<std::string> totals;
  totals.reserve(sum.measures.size());
  for (const Measure& measure : sum.measures) {
    totals.push_back(fmt::format("SUM({})", measure.sql));
  }
  const std::vector<std::string_view> formats(totals.size(), "%t");
  return part(
      sum.kept_table, sum.keys,
      fmt::format(
          "SELECT DIV({0}, {1}) * {1} AS start, {2},\n  FORMAT('{3}',\n    {4}) AS numbers\n"
          "FROM {5}\nWHERE {6}\n  AND {7}\nGROUP BY start, {2}\n",
          is_use ? std::string(sum.time) : fmt::format("UNIX_SECONDS({})", sum.time), sum.grain,
          join(sum.keys, ", "), join(formats, ","), join(totals, ",\n    "), sum.facts, sum.where,
          is_use ? "TRUE" : within(sum.time, window.outer(kHour))));
}

std::string waits_part(Window window) {
  return part(kWaitsPart, {"location", "reservation_id"},
              store::sql_file("bigquery/waits", {{"from", std::to_string(window.from)},
                                                 {"to", std::to_string(window.to)}}));
}

// BigQuery bills a column once for each query, so here the notable jobs add few bytes.
std::string jobs_part(const Settings& settings, const std::string& location,
                      const ColumnPaths& present, const SummaryFilter& filter) {
  const Window window = filter.window;
  const Second created = window.from - filter.lookback;
  const std::string may_run_away =
      settings.runaway_slot_ms ? fmt::format("MAX(used_so_far) >= {}", *settings.runaway_slot_ms)
                               : "FALSE";
  const JobFilter notable{
      .created = {created, window.to},
      .active_from = window.from,
      .seconds = {created, filter.until},
      .chosen = store::sql_file("bigquery/notable_jobs",
                                {{"most", std::to_string(settings.notable_jobs)},
                                 {"may_run_away", may_run_away},
                                 {"is_followed", is_among("job_id", filter.followed_job_ids)},
                                 {"from", timestamp(window.from)},
                                 {"to", timestamp(window.to)}})};
  return part(
      kJobPart, {},
      fmt::format("SELECT 0 AS start, TO_JSON_STRING(notable) AS numbers\nFROM (\n{}) AS notable\n",
                  jobs_query(settings, location, present, notable).sql));
}

// Jobs older than this horizon have been found by a daily sweep, and are followed by name.
std::string open_part(Second until) {
  return part(kOpenPart, {},
              fmt::format("SELECT IFNULL(MIN(UNIX_SECONDS(creation_time)), {}) AS start, '' AS "
                          "numbers\nFROM listed\nWHERE creation_time >= {}\n"
                          "  AND (state != 'DONE' OR end_time >= {})\n",
                          until, timestamp(until - kJobLookback - 2 * kDay),
                          timestamp(floor_to(until - kLateRows, kHour))));
}

}  // namespace

WindowSet SummaryFilter::created() const {
  WindowSet times = older.clip({0, window.to});
  times.add({window.from - lookback, window.to});
  return times;
}

std::vector<SumId> SummaryFilter::sums() const {
  if (counts_only) return {SumId::jobs};
  std::vector<SumId> ids;
  for (const Sum& sum : all_sums()) ids.push_back(sum.id);
  return ids;
}

const std::vector<std::string_view>& summary_keys() {
  static const std::vector<std::string_view> keys = [] {
    std::vector<std::string_view> all;
    for (const Sum& sum : all_sums()) {
      for (const std::string_view key : sum.keys) {
        if (!std::ranges::contains(all, key)) all.push_back(key);
      }
    }
    return all;
  }();
  return keys;
}

Query summary_query(const Settings& settings, const std::string& location,
                    const ColumnPaths& present, const SummaryFilter& filter) {
  std::vector<std::string> parts;
  for (const SumId id : filter.sums()) parts.push_back(sum_part(sum(id), filter.window));
  if (!filter.counts_only) {
    parts.push_back(part(kDemandPart, {"location", "reservation_id", "edition"},
                         store::sql_file("bigquery/demand")));
    parts.push_back(waits_part(filter.window));
    parts.push_back(jobs_part(settings, location, present, filter));
    if (filter.window.to == filter.until) parts.push_back(open_part(filter.until));
  }
  return {location,
          fmt::format("WITH{}\n{}", facts(settings, location, present, filter),
                      join(parts, "UNION ALL\n")),
          3 + summary_keys().size()};
}

std::string failed_children(const ViewAddress& jobs, Window created) {
  return store::sql_file(
      "bigquery/failed_children",
      {{"jobs", jobs.path()},
       {"after", within("creation_time", created)},
       {"before", within("creation_time", {created.from - kScriptLife, created.from})}});
}

Query size_query(const Settings& settings, const ViewAddress& jobs, Window window) {
  if (!settings.summarizes) return count_query(jobs, window);
  return {
      jobs.location,
      fmt::format("SELECT COUNT(DISTINCT FORMAT('%t %t %t %t', DIV(UNIX_SECONDS(creation_time), "
                  "{}), project_id, user_email, reservation_id)) AS found\nFROM {}\nWHERE {}\n",
                  kQuarterHour, jobs.path(), within("creation_time", window))};
}

}  // namespace slotwise::bigquery
