#pragma once

#include "base/answer.h"
#include "base/request.h"
#include "store/store.h"

// docs/reports.md gives the meaning of every column.
namespace slotwise::reports {

// use_over_time.cpp
Answer daily(store::Reader& reader, const Request& request);
Answer hourly(store::Reader& reader, const Request& request);
Answer heatmap(store::Reader& reader, const Request& request);

// use_totals.cpp
Answer breakdown(store::Reader& reader, const Request& request);
Answer labels(store::Reader& reader, const Request& request);
Answer pools(store::Reader& reader, const Request& request);
Answer utilization(store::Reader& reader, const Request& request);

// summaries.cpp
Answer use_summary(store::Reader& reader, const Request& request);
Answer job_summary(store::Reader& reader, const Request& request);

// settings.cpp
Answer reservations(store::Reader& reader, const Request& request);
Answer assignments(store::Reader& reader, const Request& request);
Answer commitments(store::Reader& reader, const Request& request);

// Each in the file of its name.
Answer timeline(store::Reader& reader, const Request& request);
Answer changes(store::Reader& reader, const Request& request);
Answer jobs(store::Reader& reader, const Request& request);
Answer job_timeline(store::Reader& reader, const Request& request);
Answer errors(store::Reader& reader, const Request& request);
Answer status(store::Reader& reader, const Request& request);
Answer user_sql(store::Reader& reader, const Request& request);

}  // namespace slotwise::reports
