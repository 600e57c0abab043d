#pragma once

#include <string>
#include <string_view>

namespace slotwise::diagnose {

// What people would call a query: its dbt model, Airflow task or Looker dashboard, else the table
// that it writes, else those that it reads. Empty if it has none of these.
std::string query_name(std::string_view labels_json, std::string_view destination_table,
                       std::string_view referenced_tables);

// False for the hidden tables in which BigQuery keeps results.
bool is_named_table(std::string_view table);

}  // namespace slotwise::diagnose
