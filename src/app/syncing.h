#pragma once

#include "app/command.h"
#include "bigquery/settings.h"

namespace slotwise::app {

// With the configuration's prices, and the labels that its teams need.
bigquery::Settings sync_settings(const Request& request);

// Whether BigQuery is configured, or this store has ever been synced.
bool uses_sync(store::Reader& reader, const Request& request);

// How fresh syncing has kept the store, and what it has cost.
Record sync_status(store::Reader& reader, const Request& request);

}  // namespace slotwise::app
