#include "alerts/alert.h"

#include <fmt/format.h>

#include <utility>

#include "store/coverage.h"

namespace slotwise::alerts {
namespace {

bool is_ignored(const Rule& rule, const Signal& signal) {
  return std::ranges::any_of(rule.ignored, [&](const std::string& name) {
    return name == signal.subject || std::ranges::contains(signal.known_as, name);
  });
}

std::vector<Signal> read_signals(const Rule& rule, const analysis::Selection& everything,
                                 const Moments& moments) {
  if (!rule.read || moments.empty()) return {};
  WindowSet all;
  for (const auto& [location, window] : moments) all.add(window);
  std::vector<Signal> signals = rule.read(everything.over(all.hull()));
  std::erase_if(signals, [&](const Signal& signal) { return is_ignored(rule, signal); });
  return signals;
}

// When the rule's silence means that all is well, and not that nothing was read.
WindowSet informed_moments(const Rule& rule, store::Reader& reader, std::string_view location) {
  if (rule.clock == Clock::wall) return WindowSet(kAllTime);
  WindowSet moments;
  for (const Window read : store::coverage(reader).jobs(location)) {
    moments.add({read.from + rule.looks_back, read.to + 1});
  }
  return moments;
}

bool is_open_for(const Alert& alert, const Rule& rule, const Signal& signal) {
  return !alert.cleared_at && alert.rule == rule.name && alert.subject == signal.subject &&
         alert.location == signal.location;
}

std::optional<Second> first_from(const WindowSet& moments, Second time) {
  const auto found = std::ranges::upper_bound(moments, time, {}, &Window::to);
  return found == moments.end() ? std::nullopt : std::optional(std::max(time, found->from));
}

void follow_signal(const Rule& rule, const Signal& signal, Window window, const WindowSet& informed,
                   std::vector<Alert>& alerts) {
  const WindowSet raised = signal.raised.clip(window);
  const WindowSet calm =
      raised.gaps(window).intersect(signal.held.gaps(window)).intersect(informed);
  const auto found = std::ranges::find_if(
      alerts, [&](const Alert& alert) { return is_open_for(alert, rule, signal); });
  Alert* open = found == alerts.end() ? nullptr : &*found;
  Second time = open != nullptr ? open->fired_at : window.from;
  while (const auto change = first_from(open != nullptr ? calm : raised, time)) {
    time = *change;
    if (open != nullptr) {
      std::exchange(open, nullptr)->cleared_at = time;
    } else {
      open = &alerts.emplace_back(std::string(rule.name), signal.subject, signal.location, time,
                                  std::nullopt, signal.explain(time));
    }
  }
}

}  // namespace

std::string Alert::id() const {
  return fmt::format("{}/{}/{}/{}", rule, location, subject, fired_at);
}

void follow(const Rule& rule, const analysis::Selection& everything, const Moments& moments,
            std::vector<Alert>& alerts) {
  std::vector<Signal> signals = read_signals(rule, everything, moments);
  // A subject of which the rule has nothing more to say is calm.
  for (const Alert& alert : alerts) {
    if (alert.rule != rule.name || alert.cleared_at) continue;
    const auto is_its = [&](const Signal& signal) { return is_open_for(alert, rule, signal); };
    if (std::ranges::none_of(signals, is_its)) signals.push_back({alert.subject, alert.location});
  }
  for (const auto& [location, window] : moments) {
    const WindowSet informed = informed_moments(rule, everything.reader(), location);
    for (const Signal& signal : signals) {
      everything.request().progress("Evaluating alert rules", std::nullopt);
      if (signal.location == location) follow_signal(rule, signal, window, informed, alerts);
    }
  }
}

}  // namespace slotwise::alerts
