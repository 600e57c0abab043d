#pragma once

#include <string>

#include "base/request.h"
#include "store/store.h"

namespace slotwise::store {

// Makes `directory`, which must be new or empty, a store with the same history. Writers wait while
// the files are copied; readers do not. Returns the copy's size in bytes.
int64_t back_up(Store& store, const std::string& directory, const Progress& progress);

}  // namespace slotwise::store
