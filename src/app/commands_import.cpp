#include <limits>

#include "app/catalogue.h"
#include "bigquery/export_sql.h"
#include "ingest/import.h"

namespace slotwise::app {

std::vector<Command> import_commands() {
  return {
      {"import",
       Route::cli_only,
       "Load exports of BigQuery's INFORMATION_SCHEMA views, or lists of jobs",
       "import exports/ --location US",
       ingest::import_files,
       {
           {"view", "NAME", "The view that the files hold, if their columns do not tell"},
           {"location", "LOCATION", "The location of rows that do not tell their own"},
           {"project", "ID", "The project of rows that have no project_id"},
           {"from", "TIME", "Start of the time that the files cover; it drops no rows"},
           {"to", "TIME", "End of the time that the files cover, which is excluded"},
           {"tz", "ZONE", "Time zone of --from and --to (default UTC)"},
       },
       {"path", "Files, folders, or - for standard input", 1, std::numeric_limits<size_t>::max(),
        true}},
      {"export-sql",
       Route::cli_only,
       "Print the queries and bq commands that make files for import",
       "export-sql --project monitor --admin-project bq-admin --location US --last 30d",
       bigquery::export_sql,
       {
           {"project", "ID", "The project that runs the queries and pays for them"},
           {"admin-project", "ID", "A project that owns reservations (default --project)",
            OptionKind::repeated},
           {"location", "LOCATION", "A location to export (default US)", OptionKind::repeated},
           {"scope", "SCOPE", "Whose jobs: organization (the default), folder or project"},
           {"scope-project", "ID", "The project that the scope starts from (default --project)"},
           {"view", "NAME", "Only this view", OptionKind::repeated},
           {"from", "TIME", "Start of the time to export: a day or a time"},
           {"to", "TIME", "Its end, which is excluded (default the last whole hour)"},
           {"last", "LENGTH", "Its length, in place of --from (default 30d)"},
           {"tz", "ZONE", "Time zone of --from and --to (default UTC)"},
           {"details", "", "Also query text, error messages and query plans", OptionKind::flag},
       }},
  };
}

}  // namespace slotwise::app
