#include "app/syncing.h"

#include "alerts/settings.h"
#include "analysis/teams.h"
#include "bigquery/ledger.h"
#include "cost/prices.h"

namespace slotwise::app {
namespace {

void add_prices(bigquery::Settings& settings, const Config& config) {
  settings.price_per_tib = [prices = cost::Prices(config)](const std::string& location) {
    return prices.on_demand_tib(location);
  };
}

}  // namespace

bigquery::Settings sync_settings(const Request& request) {
  bigquery::Settings settings = bigquery::read_settings(request);
  add_prices(settings, request.config);
  settings.label_keys.insert_range(analysis::team_label_keys(request.config));
  settings.runaway_slot_ms = alerts::runaway_slot_ms(request.config);
  return settings;
}

bool uses_sync(store::Reader& reader, const Request& request) {
  return bigquery::is_configured(request.config) || bigquery::Ledger(reader).last_attempt();
}

Record sync_status(store::Reader& reader, const Request& request) {
  const bool is_configured = bigquery::is_configured(request.config);
  bigquery::Settings settings;
  if (is_configured)
    settings = bigquery::read_settings({.config = request.config, .now = request.now});
  add_prices(settings, request.config);
  const bigquery::Ledger ledger(reader);
  const Second now = to_second(request.now);
  const auto month = ledger.usage_in_month(now);
  const auto ever = ledger.usage_ever();
  return {
      {"configured", is_configured},
      {"last_success", or_null(ledger.last_success().transform(Time::at))},
      {"last_attempt", or_null(ledger.last_attempt().transform(Time::at))},
      {"last_error", text_or_null(ledger.last_error())},
      {"next_sync", is_configured ? Time::at(next_sync_time(ledger, settings, now)) : Value()},
      {"month_queries", total(month).queries},
      {"month_bytes_billed", total(month).bytes_billed},
      {"month_cost", or_null(cost_of(month, settings))},
      {"monthly_budget", is_configured ? settings.monthly_budget : Value()},
      {"total_bytes_billed", total(ever).bytes_billed},
      {"total_cost", or_null(cost_of(ever, settings))},
  };
}

}  // namespace slotwise::app
