#pragma once

#include "store/store.h"

namespace slotwise::store {

// Whether no commitment on record means that there is none, rather than that nobody looked.
inline bool commitments_were_read(Reader& reader) {
  return reader.cached<bool>("commitments were read", [&] {
    return reader.integer(
               "SELECT (SELECT count(*) FROM commitment_log)"
               " + (SELECT count(*) FROM snapshots WHERE view_name LIKE 'CAPACITY_COMMITMENT%')"
               " + (SELECT count(*) FROM coverage WHERE view_name LIKE 'CAPACITY_COMMITMENT%')") >
           0;
  });
}

}  // namespace slotwise::store
