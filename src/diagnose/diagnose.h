#pragma once

#include "base/answer.h"
#include "base/request.h"
#include "store/store.h"

namespace slotwise::diagnose {

// These take jobs as the request's arguments. An unknown job is a NotFoundError.
Answer explain(store::Reader& reader, const Request& request);  // without a job, of a period
Answer compare(store::Reader& reader, const Request& request);
Answer job_detail(store::Reader& reader, const Request& request);
Answer job_load(store::Reader& reader, const Request& request);

Answer top_jobs(store::Reader& reader, const Request& request);
Answer queries(store::Reader& reader, const Request& request);
Answer slow_runs(store::Reader& reader, const Request& request);
Answer query_history(store::Reader& reader, const Request& request);

}  // namespace slotwise::diagnose
