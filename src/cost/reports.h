#pragma once

#include "base/answer.h"
#include "base/request.h"
#include "store/store.h"

namespace slotwise::cost {

Answer bill_report(store::Reader& reader, const Request& request);
Answer waste_report(store::Reader& reader, const Request& request);
Answer chargeback_report(store::Reader& reader, const Request& request);
Answer cost_change_report(store::Reader& reader, const Request& request);
Answer forecast_report(store::Reader& reader, const Request& request);
Answer leaks_report(store::Reader& reader, const Request& request);

}  // namespace slotwise::cost
