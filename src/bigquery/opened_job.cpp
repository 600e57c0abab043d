#include "bigquery/opened_job.h"

#include "base/http_client.h"
#include "bigquery/api.h"
#include "bigquery/sync.h"
#include "ingest/json_fields.h"
#include "store/shared_columns.h"
#include "store/sql.h"

namespace slotwise::bigquery {

JobDetails fetch_details(const Settings& settings, const store::JobRef& job,
                         const Progress& progress) {
  Settings impatient = settings;
  impatient.retry_for = 1;  // someone is waiting for the page
  Api api(impatient);
  auto resource = std::async(std::launch::async, [&] {
    return api.call(fmt::format("{}/jobs/{}?location={}", url_encoded(job.project_id),
                                url_encoded(job.job_id), url_encoded(job.location)));
  });
  JobDetails details;
  ingest::visit_job_resource(
      api.await(resource, progress, "Fetching the job from BigQuery").json(),
      [&](const Job& found) {
        details = {std::string(found.query), std::string(found.error_message),
                   std::string(found.job_stages), std::string(found.performance_insights)};
      });
  return details;
}

void keep_details(store::Store& store, const Settings& settings, const Request& request,
                  const std::string& row, JobDetails details) {
  if (!settings.store_query_text) {
    details = {.job_stages = without_member(details.job_stages, "substeps"),
               .performance_insights = without_member(details.performance_insights, "message")};
  }
  if (details.job_stages.empty() && details.query.empty() && details.error_message.empty()) return;
  const std::unique_lock turn(window_being_written(), std::chrono::seconds(5));
  if (!turn) throw Error("a sync is busy writing the store; try again shortly");
  const auto set = [](std::string_view column, const std::string& text) {
    return fmt::format("{0} = coalesce({1}, {0})", column, store::literal(text_or_null(text)));
  };
  store::Writer writer(store, request.now, request.progress);
  writer.connection().execute(
      fmt::format("UPDATE job_rows SET {}, {}, plan = {} WHERE {}", set("query", details.query),
                  set("error_message", details.error_message),
                  store::completed_plan_sql({.job_stages = details.job_stages,
                                             .performance_insights = details.performance_insights}),
                  row));
  writer.commit();
}

}  // namespace slotwise::bigquery
