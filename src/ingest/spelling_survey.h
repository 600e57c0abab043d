#pragma once

#include <string>

#include "ingest/block.h"
#include "ingest/scalars.h"

namespace slotwise::ingest {

// Reads the columns of times, or those of integers, until one shows how they are spelled.
void survey_spelling(RowSource& source, FieldType type, Spelling& seen);

// Once the whole file is read. Throws Error if a value was read by a habit that the file breaks.
void check_spelling_is_steady(const std::string& file_name, const Spelling& spelling);

}  // namespace slotwise::ingest
