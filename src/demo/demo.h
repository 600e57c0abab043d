#pragma once

#include <string_view>

#include "base/request.h"
#include "store/store.h"

namespace slotwise::demo {

// Writes 45 days of a made-up organization, ending at `now`, into an empty store. The same `now`
// gives the same data.
void fill(store::Store& store, Micros now, const Progress& progress);

// That organization's configuration file, as TOML: its teams and its budget.
std::string_view configuration();

}  // namespace slotwise::demo
