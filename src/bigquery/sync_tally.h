#pragma once

#include <map>
#include <string>

#include "base/answer.h"
#include "bigquery/client.h"
#include "store/writer.h"

namespace slotwise::bigquery {

// What one sync has done so far.
struct SyncTally {
  std::map<std::pair<ViewId, std::string>, store::RowCounts> counts;  // by view and location
  std::map<std::string, int64_t> summary_rows;                        // by location
  std::map<ViewAddress, std::string> denied;                          // with BigQuery's words
  bool put_off = false;                                               // for the budget's sake
  UsageByLocation billed;
};

// What `sync` prints. If its exit code is not 0, the first note says why.
Answer describe(const SyncTally& tally, store::Reader& reader, const Settings& settings,
                Second until);

}  // namespace slotwise::bigquery
