#pragma once

#include "app/command.h"
#include "diagnose/attention.h"

// Where money and diagnosis meet: neither module may use the other.
namespace slotwise::app {

// `report queries`, with what the chargeback lays on each query.
Answer queries_with_cost(store::Reader& reader, const Request& request);

// Adds the column query_name after `hash_column`, if the table has it.
void name_queries(const analysis::Selection& selection, Table& table,
                  std::string_view hash_column = "query_hash");

// The dearest cause of waste in any one reservation.
std::vector<diagnose::Finding> find_waste(const analysis::Selection& selection);

}  // namespace slotwise::app
