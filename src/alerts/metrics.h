#pragma once

#include <string>

#include "base/request.h"
#include "store/store.h"

namespace slotwise::alerts {

// The present state in Prometheus's text format. What is unknown or stale has no sample. No label
// names a project, a user or a job, so the series grow only with the reservations.
std::string metrics(store::Reader& reader, const Request& request);

}  // namespace slotwise::alerts
