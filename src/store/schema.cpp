#include "store/schema.h"

#include "base/error.h"
#include "base/text.h"
#include "store/kept_hours.h"
#include "store/shared_columns.h"
#include "store/sql.h"
#include "store/use_rollups.h"

namespace slotwise::store {
namespace {

std::string_view sql_type(FieldType type) {
  switch (type) {
    case FieldType::integer:
      return "BIGINT";
    case FieldType::boolean:
      return "BOOLEAN";
    case FieldType::time:
      return "TIMESTAMP";
    case FieldType::capacity_seconds:
      return "BLOB";
    default:
      return "VARCHAR";
  }
}

// Naming it spares DuckDB trying the others on every row. Text that may be long is left to DuckDB.
std::string_view compression(const Field& field) {
  // No ID recurs, and packing them would take an eighth of an import.
  if (field.job_text == &Job::job_id) return " USING COMPRESSION uncompressed";
  if (field.type == FieldType::boolean) return " USING COMPRESSION rle";
  if (sql_type(field.type) == "BLOB") return "";
  if (sql_type(field.type) != "VARCHAR") return " USING COMPRESSION bitpacking";
  const bool may_be_long = field.has(kLarge) || field.has(kSecret) ||
                           field.type == FieldType::tables || field.type == FieldType::labels;
  return may_be_long ? "" : " USING COMPRESSION dict_fsst";
}

std::string column_definitions(const View& view) {
  std::vector<std::string> definitions;
  for (const Field& field : view.is_job_view() ? stored_job_fields().in_own_column : view.fields) {
    definitions.push_back(
        fmt::format("{} {}{}", field.column(), sql_type(field.type), compression(field)));
  }
  return join(definitions, ", ");
}

int64_t format_version(Connection& connection) {
  const auto version = parse_number<int64_t>(read_property(connection, kFormatProperty));
  if (!version) throw Error("the store has no format version; restore a backup");
  if (*version < kFirstFormat) {
    throw Error("the store is in format {}, which no release wrote; start a new one", *version);
  }
  return *version;
}

}  // namespace

std::span<const Migration> migrations() { return {}; }

void create_schema(Connection& connection) {
  std::string sql =
      "BEGIN;" + sql_file("schema/tables", {{"job_columns", column_definitions(view(ViewId::jobs))},
                                            {"split_columns", split_columns_sql()}});
  for (const View& view : all_views()) {
    if (view.is_job_view()) continue;
    sql +=
        fmt::format("CREATE TABLE {} (location VARCHAR NOT NULL, {}{});", view.table,
                    column_definitions(view), view.is_snapshot() ? ", observed_at TIMESTAMP" : "");
  }
  for (const UseRollup& rollup : use_rollups()) {
    sql += fmt::format(
        "CREATE TABLE {} (period BIGINT, {} VARCHAR, slot_ms BIGINT, estimated_slot_ms BIGINT, "
        "hours BLOB USING COMPRESSION uncompressed);",
        rollup.table, join(rollup.keys, " VARCHAR, "));
  }
  sql += sql_file("schema/macros");
  for (const Sum& sum : all_sums()) sql += sum_schema(sum);
  connection.execute(sql);
  write_property(connection, kFormatProperty, std::to_string(kFirstFormat + migrations().size()));
  connection.execute("COMMIT");
}

bool needs_migration(Connection& connection, std::span<const Migration> steps) {
  const int64_t version = format_version(connection);
  const int64_t newest = kFirstFormat + std::ssize(steps);
  if (version > newest) {
    throw Error("the store is in format {}, from a newer Slotwise; this one reads up to format {}",
                version, newest);
  }
  return version < newest;
}

void migrate(Connection& connection, std::span<const Migration> steps) {
  if (!needs_migration(connection, steps)) return;
  connection.execute("BEGIN");
  try {
    for (const Migration step : steps.subspan(format_version(connection) - kFirstFormat))
      step(connection);
    write_property(connection, kFormatProperty, std::to_string(kFirstFormat + steps.size()));
  } catch (...) {
    connection.execute("ROLLBACK");
    throw;
  }
  connection.execute("COMMIT");
}

std::string read_property(Connection& connection, std::string_view name) {
  return to_text(connection.value("SELECT value FROM properties WHERE name = " + quoted(name)));
}

void write_property(Connection& connection, std::string_view name, std::string_view value) {
  connection.execute(fmt::format(
      "DELETE FROM properties WHERE name = {0}; INSERT INTO properties VALUES ({0}, {1})",
      quoted(name), quoted(value)));
}

std::string column_list(const View& view) {
  std::vector<std::string> columns;
  columns.reserve(view.fields.size());
  for (const Field& field : view.fields) columns.push_back(field.column());
  return join(columns, ", ");
}

}  // namespace slotwise::store
