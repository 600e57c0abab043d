#include "bigquery/queries.h"

#include <fmt/format.h>

#include "base/text.h"
#include "bigquery/client.h"
#include "model/capacity.h"
#include "store/sql.h"

namespace slotwise::bigquery {
namespace {

// On the partition column, where the view has one.
std::string time_bound(const ViewAddress& address, Window window) {
  const View* declared = find_view(address.name);
  if (declared == nullptr || declared->is_snapshot()) return "TRUE";
  const bool is_job_timeline = declared->id == ViewId::jobs_timeline;
  return within(is_job_timeline ? "job_creation_time" : declared->time_field, window);
}

std::string table_name(std::string_view table) {
  return fmt::format("CONCAT({0}.project_id, '.', {0}.dataset_id, '.', {0}.table_id)", table);
}

std::string packed_capacity_seconds(const ColumnPaths& present) {
  const auto if_present = [&](const std::string& name) {
    return present.contains("per_second_details." + name) ? "detail." + name
                                                          : "CAST(NULL AS INT64)";
  };
  return store::sql_file("bigquery/capacity_seconds", {{"borrowed", if_present("borrowed_slots")},
                                                       {"lent", if_present("lent_slots")}});
}

std::string select_list(const std::vector<const Field*>& fields, const ColumnPaths& present) {
  std::vector<std::string> items;
  for (const Field* field : fields) {
    const std::string value = flattened(*field, present);
    items.push_back(value == field->column() ? value : value + " AS " + field->column());
  }
  return join(items, ",\n    ");
}

}  // namespace

std::string timestamp(Second time) {
  return "TIMESTAMP " + in_quotes(format_time(to_micros(time)));
}

std::string within(std::string_view column, Window window) {
  return fmt::format("{0} >= {1} AND {0} < {2}", column, timestamp(window.from),
                     timestamp(window.to));
}

std::string flattened(const Field& field, const ColumnPaths& present) {
  if (field.has(kNewer) && !present.contains(field.path)) return "NULL";
  switch (field.type) {
    case FieldType::keyword:
      return fmt::format("UPPER({})", field.path);
    case FieldType::time:
      return fmt::format("UNIX_MICROS({})", field.path);
    case FieldType::labels:
      return fmt::format("TO_JSON_STRING({})", field.path);
    case FieldType::table:
      return table_name(field.path);
    case FieldType::tables:
      return fmt::format(
          "(SELECT STRING_AGG({}, ',' ORDER BY place) FROM UNNEST({}) AS one WITH OFFSET AS place)",
          table_name("one"), field.path);
    case FieldType::texts:
      return fmt::format("ARRAY_TO_STRING({}, ',')", field.path);
    case FieldType::capacity_seconds:
      return fmt::format("(\n{})", packed_capacity_seconds(present));
    default:
      return std::string(field.path);
  }
}

std::string in_quotes(std::string_view text) { return json_string(text); }

std::string in_quotes(const std::vector<std::string>& texts) {
  std::vector<std::string> quoted;
  quoted.reserve(texts.size());
  for (const std::string& text : texts) quoted.push_back(in_quotes(text));
  return join(quoted, ", ");
}

std::string ViewAddress::path() const {
  return fmt::format("`{}`.`region-{}`.INFORMATION_SCHEMA.{}{}", project, to_lower(location), name,
                     scope.empty() ? "" : "_BY_" + to_upper(scope));
}

ViewAddress job_view(const Settings& settings, const std::string& location, ViewId id) {
  return {settings.scope_project, location, view(id).name, settings.scope};
}

std::vector<const Field*> copied_job_fields(const Settings& settings) {
  std::vector<const Field*> fields;
  for (const Field& field : view(ViewId::jobs).fields) {
    const bool is_wanted = field.has(kSecret) ? settings.store_query_text : !field.has(kLarge);
    if (is_wanted && (settings.scope == "project" || !field.has(kProjectScope))) {
      fields.push_back(&field);
    }
  }
  return fields;
}

Query jobs_query(const Settings& settings, const std::string& location, const ColumnPaths& present,
                 const JobFilter& filter) {
  const auto fields = copied_job_fields(settings);
  std::string named;
  if (!filter.projects.empty()) {
    named += fmt::format("\n    AND project_id IN ({})", in_quotes(filter.projects));
  }
  if (!filter.job_ids.empty()) {
    named += fmt::format(" AND job_id IN ({})", in_quotes(filter.job_ids));
  }
  const bool chooses = !filter.chosen.empty();
  const std::string chosen =
      fmt::format("chosen AS (SELECT DISTINCT project_id, job_id FROM (\n{})),\n", filter.chosen);
  const std::string job_created = filter.without_seconds
                                      ? within("job_creation_time", {0, 1})
                                      : within("job_creation_time", filter.created) + named;
  return {
      location,
      store::sql_file("bigquery/jobs",
                      {{"chosen", chooses ? chosen : ""},
                       {"only_chosen", chooses ? " JOIN chosen USING (project_id, job_id)" : ""},
                       {"fields", select_list(fields, present)},
                       {"jobs", job_view(settings, location).path()},
                       {"timeline", job_view(settings, location, ViewId::jobs_timeline).path()},
                       {"created", within("creation_time", filter.created) + named},
                       {"job_created", job_created},
                       {"active_from", timestamp(filter.active_from)},
                       {"seconds", within("period_start", filter.seconds)}}),
      fields.size() + 3};
}

Query long_jobs_query(const ViewAddress& jobs, Window created, Second active_from) {
  return {jobs.location,
          store::sql_file("bigquery/long_jobs", {{"jobs", jobs.path()},
                                                 {"created", time_bound(jobs, created)},
                                                 {"active_from", timestamp(active_from)},
                                                 {"lookback", std::to_string(kJobLookback)}}),
          4};
}

Query capacity_query(const ViewAddress& address, const ColumnPaths& present, Window window) {
  std::vector<const Field*> fields;
  for (const Field& field : find_view(address.name)->fields) fields.push_back(&field);
  return {address.location,
          fmt::format("SELECT {}\nFROM {}\nWHERE {}\n", select_list(fields, present),
                      address.path(), time_bound(address, window)),
          fields.size()};
}

Query project_options_query(const ViewAddress& address) {
  return {address.location,
          fmt::format("SELECT option_name, option_value\nFROM {}\n"
                      "WHERE ENDS_WITH(option_name, '{}')\n  OR ENDS_WITH(option_name, '{}')\n",
                      address.path(), kFluidScalingOption, kFairnessOption),
          2};
}

Query count_query(const ViewAddress& address, Window window) {
  const std::string of_others =
      address.scope.empty() ? "" : fmt::format(" AND NOT STARTS_WITH(job_id, '{}')", kOwnJobPrefix);
  return {address.location, fmt::format("SELECT COUNT(*) AS found FROM {} WHERE {}{}",
                                        address.path(), time_bound(address, window), of_others)};
}

Query all_columns_query(const ViewAddress& address) {
  return {address.location,
          fmt::format("SELECT * FROM {} WHERE {}", address.path(), time_bound(address, {0, 1}))};
}

}  // namespace slotwise::bigquery
