#pragma once

#include "store/writer.h"

namespace slotwise::store {

struct Pruned {
  int64_t jobs = 0;
  int64_t hours = 0;  // newly sealed, added up over locations
};

// Seals the whole, covered hours before `cutoff`, keeping their sums and their demand, and drops
// the jobs that lie wholly within kept hours before it. Uncovered hours stay open to imports.
Pruned prune_jobs(Writer& writer, Second cutoff, const Progress& progress);

}  // namespace slotwise::store
