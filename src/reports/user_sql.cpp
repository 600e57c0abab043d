#include <fmt/format.h>

#include "analysis/selection.h"
#include "base/text.h"
#include "reports/reports.h"
#include "reports/row_limit.h"
#include "store/bigquery_views.h"
#include "store/sql.h"

namespace slotwise::reports {
namespace {

// A cell of an answer is a number, a truth value, a time or text.
std::string as_cell(const std::string& column, std::string_view type) {
  if (type.ends_with(']') || type.starts_with("STRUCT") || type.starts_with("MAP")) {
    return fmt::format("to_json({})::VARCHAR", column);
  }
  if (type.starts_with("TIMESTAMP")) return column + "::TIMESTAMP";
  if (type == "UBIGINT") return column + "::HUGEINT";
  const bool is_number = (type.ends_with("INT") && type != "UHUGEINT") ||
                         type.ends_with("INTEGER") || type.starts_with("DECIMAL") ||
                         type == "DOUBLE" || type == "FLOAT";
  return is_number || type == "BOOLEAN" ? column : column + "::VARCHAR";
}

// A SELECT can still call checkpoint(), which rewrites the file while a backup may be copying it.
void refuse_checkpoint(store::Reader& reader, const std::string& source) {
  for (store::Result plan = reader.query("EXPLAIN (FORMAT json) " + source); plan.next();) {
    if (plan.text(1).contains(R"("name": "CHECKPOINT)") ||
        plan.text(1).contains(R"("name": "FORCE_CHECKPOINT)")) {
      throw UsageError("sql cannot write, and a checkpoint does");
    }
  }
}

}  // namespace

Answer user_sql(store::Reader& reader, const Request& request) {
  const std::string& sql = request.arguments.front();
  store::create_bigquery_views(reader, request.now);
  if (!reader.is_one_select(sql))
    throw UsageError("sql takes one SELECT statement, and cannot write");

  const std::string source = fmt::format("FROM query({})", store::quoted(sql));
  refuse_checkpoint(reader, source);
  Answer answer;
  std::vector<std::string> cells;
  for (store::Result columns = reader.query("DESCRIBE " + source); columns.next();) {
    answer.table.columns.emplace_back(columns.text(0));
    cells.push_back(as_cell(fmt::format("#{}", cells.size() + 1), columns.text(1)));
  }
  for (store::Result rows = reader.stream(fmt::format("SELECT {} {}", join(cells, ", "), source));
       rows.next();) {
    answer.table.rows.push_back(rows.row());
    refuse_too_many(std::ssize(answer.table.rows), cells.size());
  }
  analysis::Selection(reader, request).over(kAllTime).note_missing_jobs(answer.notes);
  return answer;
}

}  // namespace slotwise::reports
