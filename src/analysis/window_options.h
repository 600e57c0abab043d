#pragma once

#include "base/request.h"
#include "base/zone.h"
#include "store/store.h"

namespace slotwise::analysis {

bool has_window_option(const Options& options);

// The window that --from, --to, --last or --month ask for; without them, the last `default_days`
// days of stored data.
Window requested_window(store::Reader& reader, const Request& request, const Zone& zone,
                        int64_t default_days);

}  // namespace slotwise::analysis
