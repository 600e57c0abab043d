#pragma once

#include "app/command.h"

// The commands about single jobs. Where BigQuery is configured they first fetch what sync left out.
namespace slotwise::app {

Answer open_job(store::Reader& reader, const Request& request);
Answer open_and_explain(store::Reader& reader, const Request& request);
Answer open_and_compare(store::Reader& reader, const Request& request);

// Whether a command that otherwise only reads needs the store open for writing.
bool keeps_fetched_plans(const Command& command, const Config& config);

}  // namespace slotwise::app
