#pragma once

#include "base/answer.h"
#include "base/request.h"

namespace slotwise::app {

// Applies --sort, --offset and --limit. Nulls come last in either direction.
void sort_and_page(Answer& answer, const Options& options);

}  // namespace slotwise::app
