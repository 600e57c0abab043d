#include "bigquery/export_sql.h"

#include "base/error.h"
#include "base/text.h"
#include "base/zone.h"
#include "bigquery/queries.h"
#include "ingest/import.h"

namespace slotwise::bigquery {
namespace {

constexpr Second kDefaultLength = 30 * kDay;
constexpr std::string_view kNoProject = "YOUR_PROJECT";

struct Export {
  Settings settings;
  Window window;
  bool details = false;
};

// It never reaches past now, or the import would take the time to come for idle.
Window read_window(const Request& request) {
  const Zone zone(request.options.text("tz").value_or("UTC"));
  const auto given = [&](std::string_view name) {
    return request.options.text(name).transform(
        [&](const std::string& text) { return to_second(zone.parse_option(name, text)); });
  };
  const Second now = floor_to(to_second(request.now), kMinute);
  const Second to = std::min(given("to").value_or(floor_to(now, kHour)), now);
  const Second length = request.options.duration("last").value_or(kDefaultLength);
  const Window window{given("from").value_or(std::max<Second>(0, to - length)), to};
  if (window.empty()) throw UsageError("--from must be in the past, and before --to");
  return window;
}

Export read_export(const Request& given) {
  Request request = given;
  request.options.remove("from");
  if (!request.options.has("project") && !is_configured(request.config)) {
    request.options.add("project", std::string(kNoProject));
  }
  return {read_settings(request), read_window(given), given.options.flag("details")};
}

bool is_exported(const View& view, const Field& field, const Export& wanted) {
  if (field.has(kProjectScope) && wanted.settings.scope != "project") return false;
  if (view.id == ViewId::jobs_timeline) {
    // JOBS has these once, where the timeline would repeat them every second.
    return !field.has(kFinal) && !field.has(kProjectScope) && !field.path.starts_with("error");
  }
  if (view.is_snapshot() && field.type == FieldType::time) return false;  // only `bq ls` has them
  return wanted.details || (!field.has(kSecret) && !field.has(kLarge));
}

// Every column is flat, so that CSV works too. Times are text, since bq drops their fractions.
std::string select_item(const Field& field) {
  std::string value(field.path);
  if (field.type == FieldType::time) {
    value = fmt::format("FORMAT_TIMESTAMP('%Y-%m-%dT%H:%M:%E*SZ', {})", field.path);
  } else if (field.type >= FieldType::json) {
    value = fmt::format("TO_JSON_STRING({})", field.path);
  } else if (field.type >= FieldType::labels) {
    value = flattened(field, {std::string(field.path)});
  }
  if (value != field.column()) value += " AS " + field.column();
  return fmt::format("  {},{}\n", value, field.has(kNewer) ? "  -- newer" : "");
}

// A setting holds until its next change, so the change views are read whole.
std::string where_clause(const View& view, Window window) {
  if (view.is_snapshot() || view.find("action")) return {};
  std::string clause = "\nWHERE " + within(view.time_field, window);
  if (view.id == ViewId::jobs_timeline) {
    clause += "\n  AND " + within("job_creation_time", {window.from - kJobLookback, window.to});
  }
  return clause;
}

Row export_row(const View& view, const ViewAddress& address, const Export& wanted) {
  std::string sql = "SELECT\n";
  for (const Field& field : view.fields) {
    if (is_exported(view, field, wanted)) sql += select_item(field);
  }
  sql += fmt::format("  '{}' AS location\nFROM {}{}", address.location, address.path(),
                     where_clause(view, wanted.window));
  const std::string file =
      to_lower(fmt::format("{}-{}{}.json", view.name,
                           view.is_job_view() ? "" : address.project + "-", address.location));
  std::string command = fmt::format(
      "bq --project_id={} --location={} --format=json --quiet query --use_legacy_sql=false "
      "--max_rows=1000000000 > {} <<'SQL'\n{}\nSQL",
      wanted.settings.project, address.location, file, sql);
  return {std::string(view.name), address.location, file, sql, command};
}

Table export_rows(const Export& wanted, const std::vector<std::string>& view_names) {
  std::vector<const View*> views;
  views.reserve(view_names.size());
  for (const std::string& name : view_names) views.push_back(&ingest::view_option(name));
  Table table{{"view", "location", "file", "sql", "command"}, {}};
  for (const std::string& location : wanted.settings.locations) {
    for (const View& view : all_views()) {
      if (!views.empty() && !std::ranges::contains(views, &view)) continue;
      if (view.is_job_view()) {
        table.rows.push_back(
            export_row(view, job_view(wanted.settings, location, view.id), wanted));
        continue;
      }
      for (const std::string& project : wanted.settings.admin_projects) {
        table.rows.push_back(export_row(view, {project, location, view.name}, wanted));
      }
    }
  }
  return table;
}

std::string import_command(const Table& exports, Window window) {
  std::string command =
      fmt::format("slotwise import --from {} --to {}", format_time(to_micros(window.from)),
                  format_time(to_micros(window.to)));
  for (size_t row = 0; row < exports.rows.size(); ++row) {
    command += " \\\n  " + to_text(exports.at(row, "file"));
  }
  return command;
}

std::string shell_script(const Table& exports, const std::string& import) {
  std::string script =
      "# Run this with sh, or paste each query into the BigQuery console and save its result.\n"
      "# If BigQuery does not know a column marked \"newer\", delete its line.\n\n";
  for (size_t row = 0; row < exports.rows.size(); ++row) {
    script += fmt::format("# {}\n{}\n\n", to_text(exports.at(row, "view")),
                          to_text(exports.at(row, "command")));
  }
  return script + import + '\n';
}

}  // namespace

Answer export_sql(const Request& request) {
  const Export wanted = read_export(request);
  Answer answer{export_rows(wanted, request.options.all("view"))};
  const std::string import = import_command(answer.table, wanted.window);
  answer.sections.push_back({"import", Value(import)});
  if (request.options.text("format").value_or("table") == "table") {
    answer.text = shell_script(answer.table, import);
  }
  if (wanted.settings.project == kNoProject) {
    answer.notes.push_back(fmt::format("Replace {}, or give --project.", kNoProject));
  }
  if (wanted.window.from < to_second(request.now) - kRetention) {
    answer.notes.push_back(fmt::format(
        "BigQuery keeps jobs for {} days. Earlier time will look idle if it is imported with this "
        "--from.",
        kRetention / kDay));
  }
  return answer;
}

}  // namespace slotwise::bigquery
