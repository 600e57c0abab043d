#pragma once

#include <fmt/format.h>

#include "store/database.h"

namespace slotwise::store {

// From the first to just after the last value of a TIMESTAMP column, in the rows that `where`
// picks.
inline Window time_span(Connection& connection, std::string_view table, std::string_view column,
                        const std::string& where) {
  Result span = connection.query(
      fmt::format("SELECT min({0}), max({0}) FROM {1} WHERE {2}", column, table, where));
  if (!span.next() || span.is_null(0)) return {};
  return {to_second(span.integer(0)), to_second(span.integer(1)) + 1};
}

}  // namespace slotwise::store
