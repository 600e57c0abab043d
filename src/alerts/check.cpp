#include "alerts/check.h"

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include "alerts/freshness.h"
#include "alerts/journal.h"
#include "alerts/webhook.h"
#include "analysis/window_options.h"
#include "base/text.h"
#include "store/coverage.h"
#include "store/usual_runs.h"

namespace slotwise::alerts {
namespace {

constexpr int kFiringExitCode = 3;
// After a long pause, older incidents are history, and posting them would only flood a channel.
constexpr Second kLongestCatchUp = kDay;

// By location, the moment that a rule can be judged up to. Stale data judges nothing.
std::map<std::string, Second> latest_moments(Clock clock, Second now,
                                             const std::map<std::string, Freshness>& freshness) {
  if (clock == Clock::wall) return {{"", now}};
  std::map<std::string, Second> latest;
  for (const auto& [location, data] : freshness) {
    if (data.is_stale) continue;
    Second& moment = latest[clock == Clock::location ? location : ""];
    moment = std::max(moment, data.last_read.to);
  }
  return latest;
}

// Without its usual runs, a job that is heavy every night would pass for a runaway.
bool has_to_wait(const Rule& rule, store::Reader& reader, const std::string& location,
                 std::vector<std::string>& notes) {
  if (!rule.read || !rule.needs_usual_runs || !store::runs_unread_since(reader, location))
    return false;
  notes.push_back(fmt::format(
      "The {} rule is not judged in {} until a sync has read the earlier runs of its heavy jobs.",
      rule.name, location));
  return true;
}

// From where the last check stopped, so that an incident between two syncs is not missed.
Moments take_unjudged_moments(const Rule& rule, const std::map<std::string, Second>& latest,
                              Journal& journal) {
  Moments moments;
  for (const auto& [location, last] : latest) {
    Second first = last;
    if (rule.clock != Clock::wall) {
      Second& judged =
          journal.judged_until.try_emplace({std::string(rule.name), location}, last).first->second;
      first = std::clamp(judged, last - kLongestCatchUp, last);
      judged = last;
    }
    moments[location] = {first, last + 1};
  }
  return moments;
}

Check evaluate(store::Reader& reader, const Request& request, const Settings& settings,
               Journal& journal) {
  const analysis::Selection everything(reader, request);
  const auto freshness = read_freshness(reader, request);
  const size_t known = journal.alerts.size();
  Check result;
  for (const Rule& rule : settings.rules) {
    auto latest = latest_moments(rule.clock, to_second(request.now), freshness);
    std::erase_if(latest, [&](const auto& entry) {
      return has_to_wait(rule, reader, entry.first, result.notes);
    });
    follow(rule, everything, take_unjudged_moments(rule, latest, journal), journal.alerts);
    for (size_t index = 0; index < journal.alerts.size(); ++index) {
      const Alert& alert = journal.alerts[index];
      if (alert.rule != rule.name) continue;
      result.alerts.push_back(alert);
      result.fired |= index >= known || !alert.cleared_at;
    }
  }
  for (const auto& [location, data] : freshness) {
    if (!data.is_stale) continue;
    result.notes.push_back(fmt::format(
        "The jobs in {} were last read up to {}, so no alert on them can fire or clear.", location,
        format_time(to_micros(data.last_read.to))));
  }
  return result;
}

// In the order in which things happened. It stops at a failure, so that the order holds.
void post_owed(store::Store& store, const Request& request, const Settings& settings,
               Journal& journal) {
  const auto due = [](const Alert& alert) {
    return alert.firing_posted ? alert.cleared_at.value_or(kForever) : alert.fired_at;
  };
  while (true) {
    const auto next = std::ranges::min_element(journal.alerts, {}, due);
    if (next == journal.alerts.end() || due(*next) == kForever) return;
    request.progress("Posting alerts", std::nullopt);
    post(settings, *next, next->firing_posted ? Event::cleared : Event::firing);
    if (std::exchange(next->firing_posted, true)) journal.alerts.erase(next);
    journal.save(store, request);
  }
}

Check replay(const analysis::Selection& selection, const Settings& settings) {
  const Window window = selection.window.clip({0, to_second(selection.request().now) + 1});
  Moments each_location;
  for (const std::string& location : store::coverage(selection.reader()).job_locations()) {
    each_location[location] = window;
  }
  Check result;
  selection.note_missing_jobs(result.notes);
  if (window.empty()) return result;
  for (const Rule& rule : settings.rules) {
    Moments moments = rule.clock == Clock::location ? each_location : Moments{{"", window}};
    std::erase_if(moments, [&](const auto& entry) {
      return has_to_wait(rule, selection.reader(), entry.first, result.notes);
    });
    follow(rule, selection, moments, result.alerts);
  }
  result.fired = !result.alerts.empty();
  return result;
}

Answer tabulate(Answer answer, Check result, const Settings& settings) {
  answer.table.columns = {"rule",       "subject", "location", "status", "fired_at",
                          "cleared_at", "summary", "job_ids",  "link"};
  std::ranges::stable_sort(result.alerts, {}, &Alert::fired_at);
  for (const Alert& alert : result.alerts) {
    std::vector<std::string_view> job_ids;
    job_ids.reserve(alert.evidence.jobs.size());
    for (const NamedJob& job : alert.evidence.jobs) job_ids.push_back(job.job_id);
    answer.table.rows.push_back({alert.rule, alert.subject, text_or_null(alert.location),
                                 alert.cleared_at ? "cleared" : "firing", Time::at(alert.fired_at),
                                 alert.cleared_at ? Time::at(*alert.cleared_at) : Value(),
                                 alert.evidence.summary, text_or_null(join(job_ids, " ")),
                                 settings.dashboard_url + alert.evidence.page});
  }
  answer.notes.append_range(result.notes);
  if (!result.post_failure.empty()) {
    answer.notes.push_back(result.post_failure);
    answer.exit_code = 1;
  }
  if (result.fired) answer.exit_code = kFiringExitCode;
  return answer;
}

}  // namespace

Check check(store::Store& store, const Request& request, const Settings& settings) {
  // A server's own evaluation and a `check` that was handed to it must not post the same alert.
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  Journal journal;
  Check result;
  {
    store::Reader reader(store);
    journal = Journal::read(reader);
    result = evaluate(reader, request, settings, journal);
  }
  if (settings.webhook.url.empty()) {
    std::erase_if(journal.alerts, [](const Alert& alert) { return alert.cleared_at.has_value(); });
  }
  journal.save(store, request);
  try {
    if (!settings.webhook.url.empty()) post_owed(store, request, settings, journal);
  } catch (const PostFailure& failure) {
    result.post_failure = fmt::format("{} The next check will post it again.", failure.what());
  }
  return result;
}

Answer run_check(store::Store& store, const Request& request) {
  const Options& options = request.options;
  Settings settings(request.config,
                    "http://" + request.config.text("serve.listen").value_or("127.0.0.1:8080"));
  settings.keep_rules(options.all("rule"));
  const bool is_replay = options.flag("replay") || analysis::has_window_option(options);
  if (!is_replay && !options.flag("dry-run")) {
    return tabulate({}, check(store, request, settings), settings);
  }
  store::Reader reader(store);
  if (!is_replay) {
    Journal journal = Journal::read(reader);
    return tabulate({}, evaluate(reader, request, settings, journal), settings);
  }
  const analysis::Selection selection(reader, request);
  return tabulate(selection.answer({}), replay(selection, settings), settings);
}

}  // namespace slotwise::alerts
