#pragma once

#include <memory>

#include "ingest/file_rows.h"

namespace slotwise::ingest {

// For the seven views of reservations, commitments and assignments.
std::unique_ptr<RowMapper> capacity_mapper(const FileTarget& target);

}  // namespace slotwise::ingest
