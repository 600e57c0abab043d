// The rules on a reservation's load: at its ceiling, and a queue that lasts.

#include <fmt/format.h>

#include <map>

#include "alerts/evidence.h"
#include "analysis/ceiling.h"
#include "base/text.h"
#include "model/reservation_id.h"
#include "store/sql.h"

namespace slotwise::alerts {
namespace {

// Shares of the time. Between them an alert neither fires nor clears, so that it does not flap.
constexpr double kFullToFire = 0.9;
constexpr double kFullToHold = 0.5;
constexpr Second kQueueCoolOff = 5 * kMinute;

// The jobs that held a reservation's slots in the `length` before an alert fired.
Evidence load_evidence(const analysis::Selection& selection, const std::string& reservation_id,
                       const std::string& location, Window before, std::string summary) {
  const std::string where =
      fmt::format("location = {} AND reservation_id IS NOT DISTINCT FROM {}",
                  store::quoted(location), store::literal(text_or_null(reservation_id)));
  const Options filter{
      {"reservation", reservation_id.empty() ? std::string(analysis::kOnDemand) : reservation_id}};
  return {std::move(summary), page("/timeline", filter, {before.from - kHour, before.to + kHour}),
          heaviest_jobs(selection, before, where)};
}

std::vector<Signal> read_ceiling(const analysis::Selection& selection, Second length) {
  const Window window = selection.window;
  std::vector<Signal> signals;
  for (auto& [id, full] :
       analysis::time_at_ceiling(selection.over({window.from - length, window.to}))) {
    const auto when_full_for = [&](double share) {
      return sample(window, [&](Second time) {
        return full.seconds_in({time - length, time}) >= share * length;
      });
    };
    const std::string location = selection.capacity().find(id)->location;
    const auto explain = [=](Second time) {
      const Window before{time - length, time};
      return load_evidence(
          selection, id, location, before,
          fmt::format("{} was at its ceiling for {} of the last {}.", id,
                      readable_duration(full.seconds_in(before)), readable_duration(length)));
    };
    signals.push_back({id,
                       location,
                       {std::string(reservation_name(id))},
                       when_full_for(kFullToFire),
                       when_full_for(kFullToHold),
                       explain});
  }
  return signals;
}

Signal queue_signal(const analysis::Selection& selection, const std::string& location,
                    const std::string& id, const std::vector<Window>& waits, Second length) {
  Signal signal{id.empty() ? std::string(analysis::kOnDemand) : id,
                location,
                {std::string(reservation_name(id))}};
  for (const Window wait : waits) {
    signal.raised.add({wait.from + length, wait.to + 1});
    signal.held.add({wait.from + length / 2, wait.to + kQueueCoolOff});
  }
  signal.explain = [=, subject = signal.subject](Second time) {
    Second longest = 0;
    for (const Window wait : waits) {
      if (wait.from <= time && time <= wait.to) longest = std::max(longest, time - wait.from);
    }
    return load_evidence(
        selection, id, location, {time - length, time},
        fmt::format("A job has been queued in {} for {}.", subject, readable_duration(longest)));
  };
  return signal;
}

std::vector<Signal> read_queues(const analysis::Selection& selection, Second length) {
  const Window window = selection.window;
  const std::string sql = store::sql_file(
      "alerts/waits",
      {{"created", created_for(window)},
       {"hours",
        store::seconds_in("period", Window{window.from - kQueueCoolOff, window.to}.outer(kHour))},
       {"least_seconds", std::to_string(std::max<Second>(1, length / 2))},
       {"ends_after", std::to_string(window.from - kQueueCoolOff)}});
  std::map<std::pair<std::string, std::string>, std::vector<Window>> waits;
  for (store::Result row = selection.reader().query(sql); row.next();) {
    waits[{std::string(row.text(0)), std::string(row.text(1))}].push_back(
        {row.integer(2), row.integer(3)});
  }
  std::vector<Signal> signals;
  signals.reserve(waits.size());
  for (const auto& [place, its_waits] : waits) {
    signals.push_back(queue_signal(selection, place.first, place.second, its_waits, length));
  }
  return signals;
}

}  // namespace

Rule ceiling_rule(const RuleSettings& settings) {
  const Second length = settings.duration("for", 15 * kMinute);
  return {.looks_back = length, .read = std::bind_back(read_ceiling, length)};
}

Rule queue_rule(const RuleSettings& settings) {
  const Second length = settings.duration("for", 10 * kMinute);
  return {.looks_back = length, .read = std::bind_back(read_queues, length)};
}

}  // namespace slotwise::alerts
