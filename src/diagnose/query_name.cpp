#include "diagnose/query_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "model/job.h"

namespace slotwise::diagnose {
namespace {

// The value of the first of `keys` that the job has.
std::string label(const Labels& labels, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const auto found = std::ranges::find(labels, key, &Labels::value_type::first);
    if (found != labels.end() && !found->second.empty()) return found->second;
  }
  return {};
}

std::string_view without_project(std::string_view table) {
  const size_t last_dot = table.rfind('.');
  if (last_dot == std::string_view::npos || last_dot == 0) return table;
  return table.substr(table.rfind('.', last_dot - 1) + 1);
}

std::string name_by_tool(const Labels& labels) {
  const std::string model =
      label(labels, {"dbt_model", "dbt_node_name", "node_name", "dbt_node_id", "node_id"});
  if (!model.empty()) return "dbt: " + model;
  const std::string dag = label(labels, {"airflow_dag", "airflow_dag_id", "dag_id"});
  const std::string task = label(labels, {"airflow_task", "airflow_task_id", "task_id"});
  if (!dag.empty()) return fmt::format("Airflow: {}{}{}", dag, task.empty() ? "" : " / ", task);
  const std::string dashboard = label(
      labels, {"looker_context_dashboard", "looker_context_dashboard_id", "looker_dashboard"});
  if (!dashboard.empty()) return "Looker: " + dashboard;
  const std::string report =
      label(labels, {"looker_studio_report_id", "looker_studio_datasource_id"});
  return report.empty() ? "" : "Looker Studio: " + report;
}

// The labels that dbt and Looker send by default tell the tool, but not the query.
std::string_view tool_prefix(const Labels& labels) {
  for (const auto& [key, value] : labels) {
    if (key.starts_with("dbt_")) return "dbt: ";
    if (key.starts_with("looker_")) return "Looker: ";
  }
  return {};
}

std::string name_by_tables(std::string_view destination, std::string_view referenced) {
  if (is_named_table(destination)) return fmt::format("writes {}", without_project(destination));
  std::vector<std::string> tables;
  for (const std::string_view table : split(referenced, ',')) {
    if (is_named_table(table)) tables.emplace_back(without_project(table));
  }
  return tables.empty() ? "" : "reads " + name_some(tables, 2);
}

}  // namespace

bool is_named_table(std::string_view table) {
  return !table.empty() && !without_project(table).starts_with('_');
}

std::string query_name(std::string_view labels_json, std::string_view destination_table,
                       std::string_view referenced_tables) {
  Labels labels = parse_labels(labels_json);
  for (auto& [key, value] : labels) std::ranges::replace(key, '-', '_');
  if (std::string name = name_by_tool(labels); !name.empty()) return name;
  const std::string tables = name_by_tables(destination_table, referenced_tables);
  return tables.empty() ? "" : fmt::format("{}{}", tool_prefix(labels), tables);
}

}  // namespace slotwise::diagnose
