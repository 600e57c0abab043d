#include <filesystem>
#include <iostream>

#include "app/catalogue.h"
#include "app/syncing.h"
#include "base/text.h"
#include "bigquery/access.h"
#include "bigquery/doctor.h"
#include "bigquery/sync.h"
#include "cost/prices.h"

namespace slotwise::app {
namespace {

OptionList source_options() {
  return {
      {"project", "ID", "The project that runs the queries and pays for them"},
      {"admin-project", "ID", "A project that owns reservations (default --project)",
       OptionKind::repeated},
      {"location", "LOCATION", "A location to read (default US)", OptionKind::repeated},
      {"scope", "SCOPE", "Whose jobs: organization (the default), folder or project"},
      {"scope-project", "ID", "The project that the scope starts from (default --project)"},
      {"detail", "LEVEL", "What to copy: jobs (the default), or a summary and notable jobs"},
      {"label-key", "KEY", "A label that summaries keep", OptionKind::repeated},
      {"from", "TIME",
       "How far back to copy: a day, a time or a length such as 30d (default 180d)"},
      {"endpoint", "URL", "BigQuery's address, if it is not Google's public one"},
  };
}

// An empty answer, or the end of the input, leaves the option's default.
void ask(Request& request, const std::string& option, std::string_view question) {
  if (request.options.has(option)) return;
  std::cerr << question << ": " << std::flush;
  std::string line;
  std::getline(std::cin, line);
  request.progress("", std::nullopt);
  for (const std::string_view value : split(line, ',')) {
    if (!trim(value).empty()) request.options.add(option, std::string(trim(value)));
  }
}

Answer init(const Request& given) {
  Request request = given;
  const std::filesystem::path path = request.options.text("config").value_or("");
  if (path.empty()) throw UsageError("HOME is not set, so name the file with --config");
  if (exists(path) && !request.options.flag("force")) {
    throw Error("{} exists already; --force replaces it", path.string());
  }
  if (!request.options.has("project")) {
    ask(request, "project", "Project that runs the monitor's queries, best one on demand");
    bigquery::read_settings(request);
    ask(request, "admin-project", "Projects that own reservations, with commas [the same]");
    ask(request, "location", "Locations, with commas [US]");
    ask(request, "scope", "Read the jobs of its organization, folder or project [organization]");
  }
  const std::string text = configuration_text(bigquery::read_settings(request),
                                              request.options.text("from").value_or(""));
  std::error_code unused;  // writing then fails, and says so
  create_directories(path.parent_path(), unused);
  write_file(path, text);
  return {.notes = {
              fmt::format("Wrote {}. Next: slotwise doctor, then slotwise serve.", path.string())}};
}

Answer doctor(const Request& given) {
  if (!given.options.flag("print-access")) return bigquery::doctor(sync_settings(given), given);
  Request request = given;
  if (!request.options.has("project") && !bigquery::is_configured(request.config)) {
    request.options.add("project", "QUERY_PROJECT");
    if (!request.options.has("admin-project"))
      request.options.add("admin-project", "ADMIN_PROJECT");
  }
  return {.text = access_statement(sync_settings(request))};
}

// SQL does not fit in the cells of a table.
std::string as_script(const Answer& estimates, const cost::Prices& prices) {
  const Table& queries = estimates.table;
  std::string script;
  for (size_t row = 0; row < queries.rows.size(); ++row) {
    script += fmt::format("-- {} in {}: up to {}\n{};\n\n", to_text(queries.at(row, "view")),
                          to_text(queries.at(row, "location")),
                          readable_bytes(to_number(queries.at(row, "estimated_bytes")).value()),
                          trim(to_text(queries.at(row, "sql"))));
  }
  const auto cost = to_number(std::get<Record>(estimates.sections.front().content).back().second);
  return script + fmt::format("-- Estimated cost on demand: {}\n",
                              cost ? "up to " + prices.readable(*cost) : "no price is known");
}

Answer sync(store::Store& store, const Request& request) {
  const bigquery::Settings settings = sync_settings(request);
  if (!request.options.flag("dry-run")) {
    return bigquery::sync(store, settings, request, bigquery::Occasion::requested);
  }
  store::Reader reader(store);
  Answer answer = dry_run(reader, settings, request);
  if (request.options.text("format").value_or("table") == "table") {
    answer.text = as_script(answer, cost::Prices(request.config));
  }
  return answer;
}

}  // namespace

std::vector<Command> sync_commands() {
  return {
      {"init", Route::cli_only, "Write a configuration; it asks questions if there is no --project",
       "init --project monitor --admin-project bq-admin --location US", init,
       source_options() + OptionList{{"force", "", "Replace an existing file", OptionKind::flag}}},
      {"doctor", Route::cli_only, "Check access to BigQuery, and say how to grant what is missing",
       "doctor", doctor,
       source_options() +
           OptionList{{"print-access", "",
                       "List the permissions, hosts and stored fields; needs no credentials",
                       OptionKind::flag}}},
      {"sync", Route::cli_only, "Copy what is new from BigQuery", "sync --from 30d", sync,
       source_options() +
           OptionList{{"dry-run", "", "Print the SQL and its estimated cost, and run nothing",
                       OptionKind::flag}}},
  };
}

}  // namespace slotwise::app
