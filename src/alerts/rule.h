#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/selection.h"

namespace slotwise::alerts {

struct NamedJob {
  std::string job_id;
  std::string project_id;
  std::string user_email;
  double slot_hours = 0;
};

// What an alert tells the person who reads it.
struct Evidence {
  std::string summary;
  std::string page;            // a path and query of the dashboard
  std::vector<NamedJob> jobs;  // heaviest first
};

// What a rule makes of one subject at each moment, from what had happened before that moment.
// An alert fires at a moment that is `raised`, and clears at one that is neither that nor `held`.
struct Signal {
  std::string subject;                // a reservation, project, job, month, commitment or location
  std::string location;               // empty unless the rule's clock is Clock::location
  std::vector<std::string> known_as;  // other names by which `ignore` may list it
  WindowSet raised;
  WindowSet held;
  std::function<Evidence(Second fired_at)> explain;
};

// How far a rule can be judged.
enum class Clock : uint8_t {
  location,      // as far as the jobs of each location have been read
  organization,  // as far as those of any location have
  wall,          // up to now, whatever has been read
};

struct Rule {
  std::string_view name;
  Clock clock = Clock::location;
  Second looks_back = 0;  // it clears nothing unless this much was read without a gap
  // Gives the signals for the moments of the selection's window. Empty if the rule is off.
  std::function<std::vector<Signal>(const analysis::Selection&)> read;
  std::vector<std::string> ignored;
  bool needs_usual_runs = false;  // so it waits for a sync to read them
};

// One rule's table under [alerts]. A value that makes no sense throws Error, naming its key.
class RuleSettings {
 public:
  RuleSettings(const Config& config, std::string_view rule) : config_(config), rule_(rule) {}

  Second duration(std::string_view key, Second usual, Second most = 7 * kDay) const;
  std::optional<double> positive(std::string_view key, double most = 1e15) const;
  bool is_enabled() const { return config_.flag(path("enabled")).value_or(true); }
  const Config& config() const { return config_; }
  std::string path(std::string_view key) const;

 private:
  const Config& config_;
  std::string_view rule_;
};

Rule ceiling_rule(const RuleSettings& settings);
Rule queue_rule(const RuleSettings& settings);
Rule runaway_rule(const RuleSettings& settings);
Rule errors_rule(const RuleSettings& settings);
Rule budget_rule(const RuleSettings& settings);
Rule commitment_rule(const RuleSettings& settings);
Rule stale_rule(const RuleSettings& settings);

// The moments of `window` at which `holds` is true, asked at its first moment, at each whole minute
// and at its last moment.
template <typename Predicate>
WindowSet sample(Window window, Predicate holds) {
  WindowSet moments;
  for (Second time = window.from; time < window.to;) {
    const Second minute = floor_to(time, kMinute) + kMinute;
    const Second next = time + 1 == window.to ? window.to : std::min(minute, window.to - 1);
    if (holds(time)) moments.add({time, next});
    time = next;
  }
  return moments;
}

}  // namespace slotwise::alerts
