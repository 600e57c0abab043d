#pragma once

#include "store/database.h"

namespace slotwise::store {

// Gives this connection views named and shaped as BigQuery's, each with a `location` column too.
void create_bigquery_views(Connection& connection, Micros now);

}  // namespace slotwise::store
