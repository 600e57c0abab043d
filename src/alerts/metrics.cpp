#include "alerts/metrics.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "alerts/evidence.h"
#include "alerts/freshness.h"
#include "alerts/journal.h"
#include "alerts/settings.h"
#include "analysis/autoscale.h"
#include "analysis/ceiling.h"
#include "analysis/load.h"
#include "base/text.h"
#include "base/version.h"
#include "cost/bill.h"
#include "store/sql.h"

namespace slotwise::alerts {
namespace {

using LabelList = std::vector<std::pair<std::string_view, std::string_view>>;

constexpr Second kRecent = 15 * kMinute;

// Every gauge, without the prefix of its name. "Recent" is the last 15 minutes that were read.
const std::map<std::string_view, std::string_view> kHelp{
    {"alerts_firing", "Alerts of the rule that are firing."},
    {"build_info", "The version that is running."},
    {"committed_slots", "Slots in the active commitments of an admin project and edition."},
    {"data_age_seconds", "Time since the end of the job data that has been read."},
    {"month_cost_incomplete",
     "1 if the month has charges that are unknown, so its cost is at least."},
    {"reservation_at_ceiling_ratio", "Share of recent time in which it could get no more slots."},
    {"reservation_autoscale_slots", "Mean autoscaled slots recently."},
    {"reservation_baseline_slots", "The baseline now."},
    {"reservation_data_age_seconds", "Time since the end of the job data of its location."},
    {"reservation_failed_jobs", "Jobs that failed recently."},
    {"reservation_finished_jobs", "Jobs that ended recently, failed or not."},
    {"reservation_max_slots", "The baseline and the most that may be autoscaled now."},
    {"reservation_month_cost", "Cost so far in this invoice month, in the currency of its label."},
    {"reservation_peak_slots", "Most slots used in one recent second."},
    {"reservation_pending_jobs", "Most jobs queued in one recent second."},
    {"reservation_running_jobs", "Most jobs running in one recent second."},
    {"reservation_used_slots", "Mean slots used recently."},
};

std::string escaped(std::string_view text) {
  std::string value;
  for (const char letter : text) {
    if (letter == '\\' || letter == '"' || letter == '\n') value += '\\';
    value += letter == '\n' ? 'n' : letter;
  }
  return value;
}

// Gathers samples, since the format wants those of one name together.
class Exposition {
 public:
  void add(std::string_view name, const LabelList& labels, double value) {
    std::vector<std::string> pairs;
    for (const auto& [key, text] : labels) {
      pairs.push_back(fmt::format(R"({}="{}")", key, escaped(text)));
    }
    samples_[name] += fmt::format("slotwise_{}{{{}}} {}\n", name, join(pairs, ","), value);
  }

  std::string text() const {
    std::string all;
    for (const auto& [name, samples] : samples_) {
      all += fmt::format("# HELP slotwise_{0} {1}\n# TYPE slotwise_{0} gauge\n{2}", name,
                         kHelp.at(name), samples);
    }
    return all;
  }

 private:
  std::map<std::string_view, std::string> samples_;
};

LabelList labels_of(std::string_view location, std::string_view reservation_id) {
  return {{"location", location},
          {"reservation", reservation_id.empty() ? analysis::kOnDemand : reservation_id}};
}

// The live reservations of a location, and on-demand, whose ID is empty.
std::set<std::string> standing_ids(const CapacityHistory& capacity, std::string_view location,
                                   Second now) {
  std::set<std::string> ids{""};
  for (const ReservationHistory& reservation : capacity.reservations) {
    if (reservation.location == location && reservation.settings_at(now) != nullptr) {
      ids.insert(reservation.id);
    }
  }
  return ids;
}

void add_settings(const CapacityHistory& capacity, Second now, Exposition& gauges) {
  for (const ReservationHistory& reservation : capacity.reservations) {
    const ReservationSettings* settings = reservation.settings_at(now);
    if (settings == nullptr) continue;
    const LabelList labels = labels_of(reservation.location, reservation.id);
    gauges.add("reservation_baseline_slots", labels, settings->slot_capacity);
    gauges.add("reservation_max_slots", labels,
               settings->slot_capacity + settings->most_autoscaled_slots());
  }
  std::set<Pool> pools;
  for (const CommitmentSpan& commitment : capacity.commitments) pools.insert(commitment.pool);
  for (const Pool& pool : pools) {
    gauges.add("committed_slots",
               {{"admin_project", pool.admin_project},
                {"edition", pool.edition},
                {"location", pool.location}},
               capacity.committed_slots(pool, now));
  }
}

struct Outcomes {
  int64_t finished = 0;
  int64_t failed = 0;
};

std::map<std::string, Outcomes> read_outcomes(const analysis::Selection& recent) {
  const std::string sql = fmt::format(
      "SELECT reservation_id, sum(finished), sum(failed) FROM ({}) WHERE location = {} GROUP BY "
      "ALL",
      outcomes_sql(recent.window), store::quoted(recent.filters.locations.front()));
  std::map<std::string, Outcomes> outcomes;
  for (store::Result row = recent.reader().query(sql); row.next();) {
    outcomes[std::string(row.text(0))] = {row.integer(1), row.integer(2)};
  }
  return outcomes;
}

// `recent` selects one location, whose jobs were read for all of its window.
void add_load(const analysis::Selection& recent, std::set<std::string> ids, Exposition& gauges) {
  const double seconds = recent.window.seconds();
  auto loads = analysis::read_load(recent, analysis::Buckets::whole(recent.window));
  auto outcomes = read_outcomes(recent);
  auto full = analysis::time_at_ceiling(recent);
  const auto autoscale = analysis::read_autoscale(recent, store::Resolution::second);
  for (const auto& [id, load] : loads) ids.insert(id);
  for (const auto& [id, outcome] : outcomes) ids.insert(id);
  for (const std::string& id : ids) {
    const LabelList labels = labels_of(recent.filters.locations.front(), id);
    const analysis::Load load = loads[id].empty() ? analysis::Load{} : loads[id].front();
    gauges.add("reservation_used_slots", labels, load.slot_ms / 1000.0 / seconds);
    gauges.add("reservation_peak_slots", labels, load.peak_slot_ms / 1000.0);
    gauges.add("reservation_running_jobs", labels, load.peak_running_jobs);
    gauges.add("reservation_pending_jobs", labels, load.peak_pending_jobs);
    gauges.add("reservation_finished_jobs", labels, outcomes[id].finished);
    gauges.add("reservation_failed_jobs", labels, outcomes[id].failed);
    const ReservationHistory* reservation = recent.capacity().find(id);
    if (reservation == nullptr || reservation->settings_at(recent.window.to - 1) == nullptr)
      continue;
    gauges.add("reservation_at_ceiling_ratio", labels, full[id].seconds() / seconds);
    gauges.add("reservation_autoscale_slots", labels,
               autoscale.slot_seconds(id, recent.window) / seconds);
  }
}

// Up to a whole quarter of an hour, so that the scrapes between two syncs share one bill.
void add_cost(const analysis::Selection& recent, Exposition& gauges) {
  const Second month = Zone::pacific().add_months(to_second(recent.request().now), 0);
  const Window so_far{month, floor_to(recent.window.to, kQuarterHour)};
  if (so_far.empty()) return;
  const std::string& location = recent.filters.locations.front();
  const cost::Prices prices(recent.request().config);
  const auto& ledger = recent.reader().cached<cost::Ledger>(
      fmt::format("month's bill {} {} {}", location, so_far.from, so_far.to), [&] {
        return cost::read_bill(recent.over(so_far), prices, analysis::Buckets::whole(so_far));
      });
  gauges.add("month_cost_incomplete", {{"location", location}},
             ledger.at_least || ledger.total().unpriced);
  std::map<std::pair<std::string_view, std::string_view>, cost::Money> costs;
  for (const auto& [line, amount] : ledger.lines) {
    costs[{line.reservation_id, line.item}] += amount.cost;
  }
  for (const auto& [key, money] : costs) {
    if (money.unpriced) continue;
    LabelList labels = labels_of(location, key.first);
    labels.insert(labels.end(), {{"kind", key.second}, {"currency", prices.currency()}});
    gauges.add("reservation_month_cost", labels, money.known);
  }
}

void add_alerts(store::Reader& reader, const Request& request, Exposition& gauges) {
  const Journal journal = Journal::read(reader);
  for (const Rule& rule : Settings(request.config, "").rules) {
    const auto is_firing = [&](const Alert& alert) {
      return alert.rule == rule.name && !alert.cleared_at;
    };
    gauges.add("alerts_firing", {{"rule", rule.name}},
               std::ranges::count_if(journal.alerts, is_firing));
  }
}

}  // namespace

std::string metrics(store::Reader& reader, const Request& request) {
  const Second now = to_second(request.now);
  const analysis::Selection everything(reader, request);
  Exposition gauges;
  gauges.add("build_info", {{"version", version()}}, 1);
  add_alerts(reader, request, gauges);
  add_settings(everything.capacity(), now, gauges);
  for (const auto& [location, data] : read_freshness(reader, request)) {
    const Second end = data.last_read.to;
    const std::set<std::string> ids = standing_ids(everything.capacity(), location, now);
    gauges.add("data_age_seconds", {{"location", location}}, now - end);
    for (const std::string& id : ids) {
      gauges.add("reservation_data_age_seconds", labels_of(location, id), now - end);
    }
    if (data.is_stale) continue;
    analysis::Selection recent = everything.over(data.last_read.clip({end - kRecent, end}));
    recent.filters.locations = {location};
    add_load(recent, ids, gauges);
    add_cost(recent, gauges);
  }
  return gauges.text();
}

}  // namespace slotwise::alerts
