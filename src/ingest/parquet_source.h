#pragma once

#include <memory>
#include <string>

#include "ingest/block.h"
#include "ingest/input_file.h"
#include "store/database.h"

namespace slotwise::ingest {

std::unique_ptr<RowSource> open_parquet(const store::Database& database, const std::string& name,
                                        OpenFile file);

}  // namespace slotwise::ingest
