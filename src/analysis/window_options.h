#pragma once

#include "base/request.h"
#include "base/zone.h"
#include "store/store.h"

namespace slotwise::analysis {

// A month such as 2026-11 in US Pacific time. Throws UsageError, naming the option.
Window invoice_month(std::string_view option, const std::string& month);

bool has_window_option(const Options& options);

// The window that --from, --to, --last or --month ask for; without them, the last `default_days`
// days of stored data.
Window requested_window(store::Reader& reader, const Request& request, const Zone& zone,
                        int64_t default_days);

}  // namespace slotwise::analysis
