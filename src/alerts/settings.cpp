#include "alerts/settings.h"

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace slotwise::alerts {
namespace {

struct RuleKind {
  std::string_view name;
  Rule (*make)(const RuleSettings&);
};

constexpr std::array<RuleKind, 7> kRuleKinds{{
    {"ceiling", ceiling_rule},
    {"queue", queue_rule},
    {"runaway", runaway_rule},
    {"errors", errors_rule},
    {"budget", budget_rule},
    {"commitment", commitment_rule},
    {"stale", stale_rule},
}};

// Its message leaves the value out, because a webhook's is a secret.
std::optional<std::string> read_url(const Config& config, std::string_view key) {
  auto url = config.text(key);
  if (!url || url->starts_with("https://") || url->starts_with("http://")) return url;
  throw Error("{}: '{}' must start with https:// or http://", config.source(), key);
}

Webhook read_webhook(const Config& config) {
  const std::string format = config.text("alerts.format").value_or("json");
  if (format != "json" && format != "slack") {
    throw Error(R"({}: 'alerts.format' must be "json" or "slack")", config.source());
  }
  return {read_url(config, "alerts.webhook").value_or(""), format == "slack"};
}

}  // namespace

std::string RuleSettings::path(std::string_view key) const {
  return fmt::format("alerts.{}.{}", rule_, key);
}

Second RuleSettings::duration(std::string_view key, Second usual, Second most) const {
  const Second length = config_.duration(path(key)).value_or(usual);
  if (length <= most) return length;
  throw Error(R"({}: '{}' may be "{}d" at most)", config_.source(), path(key), most / kDay);
}

std::optional<double> RuleSettings::positive(std::string_view key, double most) const {
  const auto number = config_.number(path(key));
  if (!number || (*number > 0 && *number <= most)) return number;
  throw Error("{}: '{}' must be above 0 and at most {}", config_.source(), path(key), most);
}

Settings::Settings(const Config& config, std::string_view served_at)
    : webhook(read_webhook(config)),
      dashboard_url(read_url(config, "alerts.dashboard_url").value_or(std::string(served_at))) {
  for (const std::string& name : config.table("alerts").names()) {
    if (std::ranges::contains(kRuleKinds, name, &RuleKind::name) ||
        std::ranges::contains(config_key_patterns(), "alerts." + name)) {
      continue;
    }
    throw Error("{}: unknown key 'alerts.{}'", config.source(), name);
  }
  while (dashboard_url.ends_with('/')) dashboard_url.pop_back();
  for (const auto& [name, make] : kRuleKinds) {
    const RuleSettings settings(config, name);
    Rule& rule = rules.emplace_back(make(settings));
    rule.name = name;
    rule.ignored = config.texts(settings.path("ignore"));
    if (!settings.is_enabled()) rule.read = nullptr;
  }
}

void Settings::keep_rules(const std::vector<std::string>& names) {
  std::vector<std::string_view> known;
  known.reserve(rules.size());
  for (const Rule& rule : rules) known.push_back(rule.name);
  for (const std::string& name : names) {
    if (std::ranges::contains(known, name)) continue;
    throw UsageError("--rule: '{}' is not one of {}", name, join(known, ", "));
  }
  if (names.empty()) return;
  std::erase_if(rules, [&](const Rule& rule) { return !std::ranges::contains(names, rule.name); });
}

Second stale_after(const Config& config) {
  return RuleSettings(config, "stale").duration("after", 3 * kHour, 365 * kDay);
}

}  // namespace slotwise::alerts
