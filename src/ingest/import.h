#pragma once

#include "base/answer.h"
#include "base/request.h"
#include "model/views.h"
#include "store/store.h"

namespace slotwise::ingest {

// Loads the files that the request's arguments name, in one transaction. A row for each view.
Answer import_files(store::Store& store, const Request& request);

// Throws UsageError.
const View& view_option(std::string_view name);

}  // namespace slotwise::ingest
