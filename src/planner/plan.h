#pragma once

#include "base/answer.h"
#include "base/request.h"
#include "store/store.h"

namespace slotwise::planner {

// The cheapest settings found that keep the delay limit, as tables, DDL or Terraform.
Answer plan(store::Reader& reader, const Request& request);

}  // namespace slotwise::planner
