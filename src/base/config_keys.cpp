#include "base/config.h"

namespace slotwise {

// Every key of the configuration file. docs/configuration.md gives their meanings.
const std::vector<std::string_view>& config_key_patterns() {
  static const std::vector<std::string_view> patterns = {
      // Where the history is kept.
      "store",

      // Copying from BigQuery.
      "bigquery.project",
      "bigquery.admin_projects",
      "bigquery.locations",
      "bigquery.scope",
      "bigquery.scope_project",
      "bigquery.detail",
      "bigquery.label_keys",
      "bigquery.notable_jobs",
      "bigquery.from",
      "bigquery.endpoint",
      "bigquery.ca_file",
      "bigquery.retry_for",
      "bigquery.store_query_text",
      "bigquery.user_hash_key_file",
      "bigquery.poll_interval",
      "bigquery.settings_interval",
      "bigquery.max_query_gib",
      "bigquery.monthly_budget",

      // Prices and teams.
      "prices.discount",
      "prices.currency",
      "prices.exchange_rate",
      "prices.free_tier",
      "prices.regions.*.on_demand",
      "prices.regions.*.standard.payg",
      "prices.regions.*.enterprise.payg",
      "prices.regions.*.enterprise.one_year",
      "prices.regions.*.enterprise.three_year",
      "prices.regions.*.enterprise_plus.payg",
      "prices.regions.*.enterprise_plus.one_year",
      "prices.regions.*.enterprise_plus.three_year",
      "prices.regions.*.flat_rate.flex_per_hour",
      "prices.regions.*.flat_rate.monthly_per_month",
      "prices.regions.*.flat_rate.annual_per_month",
      "prices.spend_commitments.location",
      "prices.spend_commitments.term",
      "prices.spend_commitments.hourly_fee",
      "prices.spend_commitments.start",
      "prices.spend_commitments.end",
      "teams.name",
      "teams.projects",
      "teams.users",
      "teams.labels",

      // The replay.
      "replay.fluid_reservations",
      "replay.max_jobs",
      "replay.reservation_fairness",

      // Serving and alerts.
      "serve.listen",
      "serve.time_limit",
      "serve.token",
      "serve.trusted_proxies",
      "serve.tls_certificate",
      "serve.tls_key",
      "serve.hosts",
      "alerts.webhook",
      "alerts.format",
      "alerts.dashboard_url",
      "alerts.ceiling.for",
      "alerts.queue.for",
      "alerts.runaway.slot_hours",
      "alerts.runaway.times_usual",
      "alerts.errors.within",
      "alerts.errors.count",
      "alerts.errors.rate",
      "alerts.budget.monthly",
      "alerts.commitment.before",
      "alerts.stale.after",
      "alerts.*.enabled",
      "alerts.*.ignore",
  };
  return patterns;
}

}  // namespace slotwise
