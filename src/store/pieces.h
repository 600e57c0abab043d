#pragma once

#include <string_view>
#include <vector>

#include "base/time.h"
#include "store/database.h"

namespace slotwise::store {

// The multiples of `grain` in which a table has periods within `window`, joined into runs of about
// equal size and at most about `most_rows`, so that each can be held in memory.
std::vector<Window> even_pieces(Connection& connection, std::string_view table, Window window,
                                Second grain, int64_t most_rows);

}  // namespace slotwise::store
