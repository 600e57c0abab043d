#include "bigquery/ledger.h"

#include "base/text.h"
#include "base/units.h"
#include "base/zone.h"

namespace slotwise::bigquery {
namespace {

constexpr std::string_view kPrefix = "sync/";

std::string read_key(const ViewAddress& view) {
  return fmt::format("read/{}/{}/{}/{}", view.name, view.scope, view.project, view.location);
}

std::string month_key(Second time) { return "usage/" + format_day(time).substr(0, 7) + '/'; }

std::string usage_text(const Usage& usage) {
  return fmt::format("{} {}", usage.queries, usage.bytes_billed);
}

}  // namespace

Ledger::Ledger(store::Connection& connection) {
  auto rows = connection.query(
      fmt::format("SELECT name, value FROM properties WHERE starts_with(name, '{}')", kPrefix));
  while (rows.next()) entries_.emplace(rows.text(0).substr(kPrefix.size()), rows.text(1));
  stored_ = entries_;
}

void Ledger::save(store::Writer& writer) const {
  for (const auto& [name, value] : entries_) {
    const auto stored = stored_.find(name);
    if (stored == stored_.end() || stored->second != value) {
      writer.set_property(std::string(kPrefix) + name, value);
    }
  }
}

std::optional<int64_t> Ledger::number(const std::string& name) const {
  return entries_.contains(name) ? parse_number<int64_t>(entries_.at(name)) : std::nullopt;
}

Second Ledger::last_read(const ViewAddress& view) const {
  return number(read_key(view)).value_or(0);
}

void Ledger::set_last_read(const ViewAddress& view, Second time) {
  entries_[read_key(view)] = fmt::to_string(time);
}

Second Ledger::open_since(const ViewAddress& jobs) const {
  return number("open/" + read_key(jobs)).value_or(0);
}

void Ledger::set_open_since(const ViewAddress& jobs, Second time) {
  entries_["open/" + read_key(jobs)] = fmt::to_string(time);
}

std::string Ledger::last_error() const {
  return entries_.contains("error") ? entries_.at("error") : "";
}

void Ledger::end_attempt(Second time, const std::string& error, const UsageByLocation& routine) {
  entries_["attempted"] = fmt::to_string(time);
  if (error.empty()) entries_["succeeded"] = fmt::to_string(time);
  entries_["error"] = error;
  for (const auto& [location, earlier] : routine_usage()) {
    entries_["routine/" + location] = usage_text({});
  }
  for (const auto& [location, usage] : routine) entries_["routine/" + location] = usage_text(usage);
}

void Ledger::add_usage(Second time, const UsageByLocation& usage) {
  UsageByLocation month = usage_in_month(time);
  for (const auto& [location, added] : usage) {
    entries_[month_key(time) + location] = usage_text(month[location] += added);
  }
}

UsageByLocation Ledger::usage_in_month(Second time) const { return usage(month_key(time)); }

UsageByLocation Ledger::usage(const std::string& prefix) const {
  UsageByLocation usage;
  for (const auto& [name, value] : entries_) {
    if (!name.starts_with(prefix)) continue;
    const auto numbers = split(value, ' ');
    usage[name.substr(name.rfind('/') + 1)] += {parse_number<int64_t>(numbers.front()).value_or(0),
                                                parse_number<int64_t>(numbers.back()).value_or(0)};
  }
  return usage;
}

Usage total(const UsageByLocation& usage) {
  Usage sum;
  for (const auto& [location, part] : usage) sum += part;
  return sum;
}

std::optional<double> cost_of(const UsageByLocation& usage, const Settings& settings) {
  double cost = 0;
  for (const auto& [location, part] : usage) {
    const auto price = settings.price_per_tib(location);
    if (!price) return std::nullopt;
    cost += static_cast<double>(part.bytes_billed) / kBytesPerTib * *price;
  }
  return cost;
}

namespace {

// A location with no known price must not escape the budget, so here it counts at the US price.
double budgeted_cost(const UsageByLocation& usage, const Settings& settings) {
  double cost = 0;
  for (const auto& [location, part] : usage) {
    const std::string priced = settings.price_per_tib(location) ? location : "US";
    cost += cost_of({{priced, part}}, settings).value_or(0);
  }
  return cost;
}

double budget_left(const Ledger& ledger, const Settings& settings, Second now) {
  return settings.monthly_budget - budgeted_cost(ledger.usage_in_month(now), settings);
}

}  // namespace

bool is_over_budget(const Ledger& ledger, const Settings& settings, Second now) {
  return budget_left(ledger, settings, now) <= 0;
}

Second next_sync_time(const Ledger& ledger, const Settings& settings, Second now) {
  const Second month_end = Zone().add_months(now, 1);
  if (is_over_budget(ledger, settings, now)) return month_end;
  const std::optional<Second> last = ledger.last_attempt();
  if (!last) return now;
  const double share_of_budget =
      budgeted_cost(ledger.routine_usage(), settings) / budget_left(ledger, settings, now);
  const Second from = std::min(*last, now);
  const auto affordable =
      static_cast<Second>(std::min(share_of_budget, 1.0) * static_cast<double>(month_end - from));
  return from + std::max(settings.poll_interval, affordable);
}

}  // namespace slotwise::bigquery
