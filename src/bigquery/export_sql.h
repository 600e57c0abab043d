#pragma once

#include "base/answer.h"
#include "base/request.h"

namespace slotwise::bigquery {

// The queries and bq commands whose results `import` reads: a row for each file, or in the table
// format a shell script. It contacts nothing.
Answer export_sql(const Request& request);

}  // namespace slotwise::bigquery
