#include "store/bigquery_views.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "store/capacity_events.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

// A path's remaining names, and the SQL of its value.
using Leaf = std::pair<std::string_view, std::string>;

std::string restored(const Field& field) {
  std::string column = field.column();
  switch (field.type) {
    case FieldType::labels:
      return fmt::format("labels_of({})", column);
    case FieldType::table:
      return fmt::format("table_of({})", column);
    case FieldType::tables:
      return fmt::format("[table_of(name) FOR name IN coalesce(string_split({}, ','), [])]",
                         column);
    case FieldType::texts:
      return fmt::format("coalesce(string_split({}, ','), [])", column);
    case FieldType::json:
      return column + "::JSON";
    case FieldType::capacity_seconds:
      return fmt::format("details_of({}, period_start)", column);
    default:
      return column;
  }
}

// "name := value" for each first name among the leaves; nested names become structs.
std::vector<std::string> nest(const std::vector<Leaf>& leaves) {
  std::vector<std::string_view> done;
  std::vector<std::string> members;
  for (const auto& [path, sql] : leaves) {
    const std::string_view name = path.substr(0, path.find('.'));
    if (std::ranges::contains(done, name)) continue;
    done.push_back(name);
    std::vector<Leaf> children;
    std::vector<std::string> values;
    for (const auto& [other, other_sql] : leaves) {
      if (!other.starts_with(std::string(name) + '.')) continue;
      children.emplace_back(other.substr(name.size() + 1), other_sql);
      values.push_back(other_sql + " IS NOT NULL");
    }
    members.push_back(fmt::format(
        "{}: {}", identifier(name),
        children.empty() ? sql
                         : fmt::format("CASE WHEN {} THEN {{{}}} END", join(values, " OR "),
                                       join(nest(children), ", "))));
  }
  return members;
}

std::string source_of(const View& view, Micros now) {
  switch (view.id) {
    case ViewId::jobs:
      return "FROM (SELECT * REPLACE (CASE WHEN NOT labels_inherited THEN labels END AS labels) "
             "FROM job_facts)";
    case ViewId::jobs_timeline:
      return "FROM (" + sql_file("store/jobs_timeline") + ")";
    case ViewId::reservations:
      return "FROM (" + current_objects_sql(ViewId::reservation_changes) + ")";
    case ViewId::capacity_commitments:
      return "FROM (" + live_commitments_sql(now) + ")";
    case ViewId::assignments:
      return "FROM (" + current_objects_sql(ViewId::assignment_changes) + ")";
    default:
      return fmt::format("FROM {}", view.table);
  }
}

}  // namespace

void create_bigquery_views(Connection& connection, Micros now) {
  std::string sql = sql_file("store/view_macros");
  for (const View& view : all_views()) {
    std::vector<Leaf> leaves;
    leaves.reserve(view.fields.size());
    for (const Field& field : view.fields) leaves.emplace_back(field.path, restored(field));
    sql += fmt::format("CREATE TEMP VIEW {} AS SELECT {}, location {};", view.name,
                       join(nest(leaves), ", "), source_of(view, now));
  }
  connection.execute(sql);
}

}  // namespace slotwise::store
