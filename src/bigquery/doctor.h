#pragma once

#include "base/answer.h"
#include "bigquery/settings.h"

namespace slotwise::bigquery {

// Tries everything that a sync needs: a row for each check, and exit code 1 if one failed.
Answer doctor(const Settings& settings, const Request& request);

}  // namespace slotwise::bigquery
