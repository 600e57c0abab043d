#pragma once

#include <optional>
#include <string>

#include "ingest/query_source.h"

// Most of a timeline's row repeats its job, and copying that out of DuckDB costs more than reading
// the file. So nearby rows of one job are gathered inside the query: one of them comes out, with
// the seconds of all. A row with a missing or unusual value comes out by itself, with none.
namespace slotwise::ingest {

void register_timeline_runs(const store::Database& database);

// Selects `columns`, the packed seconds and the count of rows before. Nothing unless the file is a
// long timeline with Parquet's own types.
std::optional<std::string> timeline_runs_sql(const FileQuery& query,
                                             const SelectedColumns& selected,
                                             const std::string& columns);

}  // namespace slotwise::ingest
