#pragma once

#include <functional>
#include <span>

#include "store/database.h"

namespace slotwise::store {

// Lets SQL read the packed columns:
//   job_seconds(seconds, period) gives a list of [second, slot_ms, state, runnable units or -1];
//   capacity_seconds(per_second_details) gives a list of lists in CapacitySecond's order, with -1
//   for null.
void register_functions(Connection& connection);

// text_hash(VARCHAR). DuckDB's own hash often gives one value to two IDs that differ only in every
// eighth letter, so it cannot stand in for them.
void register_text_hash(Connection& connection);

// A SQL function of any arguments that sees a chunk of rows at a time, on any of DuckDB's threads.
// It gives some rows a BLOB, and the rest are NULL.
using GiveBlob = std::function<void(size_t row, std::string_view bytes)>;
using ChunkFunction =
    std::function<void(std::span<const Column> arguments, size_t rows, const GiveBlob& give)>;
void register_chunk_function(Connection& connection, const char* name, ChunkFunction work);

}  // namespace slotwise::store
