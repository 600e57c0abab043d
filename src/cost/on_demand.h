#pragma once

#include <string>
#include <vector>

#include "analysis/buckets.h"
#include "cost/ledger.h"

namespace slotwise::cost {

struct OnDemandCharge {
  size_t bucket = 0;
  std::string location;
  std::vector<std::string> key;  // a text for each dimension; empty is null
  int64_t jobs = 0;
  Amount amount;
};

struct OnDemand {
  std::vector<OnDemandCharge> charges;  // for a single bucket, one for each location and key
  int64_t hidden_jobs = 0;              // charged, but BigQuery does not say for how many bytes
  int64_t untyped_models = 0;

  void add_notes(Ledger& ledger) const;
};

// What the selected jobs that ended within the buckets were charged on demand.
OnDemand read_on_demand(const analysis::Selection& selection, const Prices& prices,
                        const std::vector<analysis::Dimension>& dimensions,
                        const analysis::Buckets& buckets);

}  // namespace slotwise::cost
