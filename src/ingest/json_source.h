#pragma once

#include <memory>
#include <string>

#include "ingest/block.h"
#include "ingest/input_file.h"

namespace slotwise::ingest {

// Objects one after another, or in arrays of any depth, with bq's chatter between them. `head` has
// already been read from `bytes`.
std::unique_ptr<RowSource> open_json(const std::string& name, ByteStream bytes, std::string head,
                                     int64_t lines_before);

}  // namespace slotwise::ingest
