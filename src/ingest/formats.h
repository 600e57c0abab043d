#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "ingest/block.h"
#include "ingest/input_file.h"
#include "store/database.h"

namespace slotwise::ingest {

// Ends the refusal of a whole file.
constexpr std::string_view kExportAdvice =
    "`slotwise export-sql` prints commands that make a good file";

// Opens files by what they hold, whatever they are called.
class SourceOpener {
 public:
  // Null for a file that holds nothing. Throws Error for a format that cannot be imported.
  std::unique_ptr<RowSource> open(const InputFile& file);

 private:
  const store::Database& database(int threads);

  std::map<int, store::Database> databases_;  // never the store's, which may not touch files
};

// A line that bq prints beside its results.
bool is_bq_chatter(std::string_view line);

}  // namespace slotwise::ingest
