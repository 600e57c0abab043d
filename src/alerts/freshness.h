#pragma once

#include <map>
#include <string>

#include "base/request.h"
#include "store/store.h"

namespace slotwise::alerts {

// How up to date one location's job data is.
struct Freshness {
  Window last_read;  // the latest stretch without a gap, up to now
  bool is_stale = false;
};

// Of each location whose jobs were read before now.
std::map<std::string, Freshness> read_freshness(store::Reader& reader, const Request& request);

}  // namespace slotwise::alerts
