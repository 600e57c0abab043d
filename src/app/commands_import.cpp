#include <limits>

#include "app/catalogue.h"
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
  };
}

}  // namespace slotwise::app
