#include "app/catalogue.h"
#include "base/error.h"
#include "store/backup.h"

namespace slotwise::app {

namespace {

Answer backup(store::Reader& reader, const Request& request) {
  const std::string& directory = request.arguments.front();
  if (directory == "-") throw UsageError("a backup goes to a directory, not to standard output");
  const int64_t bytes = store::back_up(reader.store(), directory, request.progress);
  return {.table = {{"directory", "size_bytes"}, {{directory, bytes}}}};
}

}  // namespace

std::vector<Command> backup_commands() {
  return {{.name = "backup",
           .route = Route::cli_only,
           .summary = "Copy the store, even while it is being served",
           .example = "backup /var/backups/slotwise/monday",
           .run = backup,
           .arguments = {"directory", "A new or empty directory; it becomes a store", 1, 1, true}}};
}

}  // namespace slotwise::app
