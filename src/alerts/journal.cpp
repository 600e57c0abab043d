#include "alerts/journal.h"

#include <fmt/format.h>

#include "base/text.h"
#include "store/sql.h"
#include "store/writer.h"

namespace slotwise::alerts {
namespace {

std::string insert(std::string_view table, const Row& row) {
  std::vector<std::string> values;
  for (const Value& value : row) values.push_back(store::literal(value));
  return fmt::format("INSERT INTO {} VALUES ({});", table, join(values, ", "));
}

std::string as_sql(const Journal& journal) {
  std::string sql = "DELETE FROM alerts; DELETE FROM alert_jobs; DELETE FROM alert_progress;";
  int64_t position = 0;
  for (const Alert& alert : journal.alerts) {
    sql += insert("alerts", {position, alert.rule, alert.subject, text_or_null(alert.location),
                             alert.fired_at, or_null(alert.cleared_at), alert.evidence.summary,
                             alert.evidence.page, alert.firing_posted});
    for (const NamedJob& job : alert.evidence.jobs) {
      sql += insert("alert_jobs", {position, job.job_id, text_or_null(job.project_id),
                                   text_or_null(job.user_email), job.slot_hours});
    }
    ++position;
  }
  for (const auto& [key, second] : journal.judged_until) {
    sql += insert("alert_progress", {key.first, text_or_null(key.second), second});
  }
  return sql;
}

}  // namespace

Journal Journal::read(store::Connection& connection) {
  Journal journal;
  for (store::Result row = connection.query("FROM alerts ORDER BY position"); row.next();) {
    journal.alerts.push_back({std::string(row.text(1)),
                              std::string(row.text(2)),
                              std::string(row.text(3)),
                              row.integer(4),
                              row.optional_integer(5),
                              {std::string(row.text(6)), std::string(row.text(7))},
                              row.integer(8) != 0});
  }
  for (store::Result row = connection.query("FROM alert_jobs ORDER BY rowid"); row.next();) {
    journal.alerts.at(row.integer(0))
        .evidence.jobs.push_back({std::string(row.text(1)), std::string(row.text(2)),
                                  std::string(row.text(3)), row.real(4)});
  }
  for (store::Result row = connection.query("FROM alert_progress"); row.next();) {
    journal.judged_until[{std::string(row.text(0)), std::string(row.text(1))}] = row.integer(2);
  }
  return journal;
}

void Journal::save(store::Store& store, const Request& request) const {
  const std::string sql = as_sql(*this);
  // A write would wait for any sync to end.
  if (store::Reader reader(store); sql == as_sql(read(reader))) return;
  // A post that was made is recorded even if the process has been asked to stop.
  store::Writer writer(store, request.now, Request().progress);
  writer.connection().execute(sql);
  writer.commit_keeping_caches();
}

}  // namespace slotwise::alerts
