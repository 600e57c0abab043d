#pragma once

#include <span>
#include <string>

#include "model/views.h"
#include "store/database.h"

namespace slotwise::store {

constexpr std::string_view kFormatProperty = "format";

constexpr int64_t kFirstFormat = 2;  // of the first release

// Migration i takes a store from format kFirstFormat + i to the next.
using Migration = void (*)(Connection&);
std::span<const Migration> migrations();

void create_schema(Connection& connection);

// Whether the store is of an older format. Throws Error for a newer one.
bool needs_migration(Connection& connection, std::span<const Migration> steps = migrations());
void migrate(Connection& connection,
             std::span<const Migration> steps = migrations());  // all or none

std::string read_property(Connection& connection, std::string_view name);
void write_property(Connection& connection, std::string_view name, std::string_view value);

// "a, b, c": the store's names for the view's fields.
std::string column_list(const View& view);

}  // namespace slotwise::store
