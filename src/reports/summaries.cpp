#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/load.h"
#include "analysis/missing_columns.h"
#include "base/text.h"
#include "model/reservation_id.h"
#include "reports/covered_use.h"
#include "reports/reports.h"
#include "store/sql.h"

namespace slotwise::reports {
namespace {

using namespace analysis;

struct Metric {
  std::string name;
  Value value;
  bool grows_with_time = false;
};
using Metrics = std::vector<Metric>;

Value mean_slots(const Selection& selection) {
  const Buckets whole = Buckets::whole(selection.window);
  CoveredUse use(selection, {}, whole);
  return use.mean_slots({}, 0, use.use().slot_ms());
}

Metrics use_metrics(const Selection& selection) {
  const Buckets whole = Buckets::whole(selection.window);
  const auto count = [&](std::string_view name, auto counts) {
    const Use use = read_use(selection, {selection.dimension(name)}, whole);
    return int64_t{std::ranges::count_if(
        use.groups, [&](const UseGroup& group) { return counts(group.key.front()); })};
  };
  const auto is_named = [](const std::string& key) { return !key.empty(); };
  return {
      {"slot_days", static_cast<double>(read_use(selection, {}, whole).slot_ms()) / kSlotMsPerDay,
       true},
      {"avg_slots", mean_slots(selection)},
      {"peak_slots", or_null(read_peak_slots(selection))},
      {"projects", count("project", is_named)},
      {"reservations", count("reservation", is_reserved)},
      {"users", count("user", is_named)},
  };
}

Metrics job_metrics(const Selection& selection) {
  const Table table = selection.reader().table(
      store::sql_file("reports/job_summary", {{"jobs", selection.job_counts()}}));
  Metrics metrics{{"avg_slots", mean_slots(selection)}};
  for (size_t row = 0; row < table.rows.size(); ++row) {
    if (const Value& part = table.at(row, "part"); !is_null(part)) {
      metrics.push_back({to_text(part), table.at(row, "jobs"), true});
      continue;
    }
    for (const char* name : {"jobs", "bytes_processed", "errors"}) {
      metrics.push_back({name, table.at(row, name), true});
    }
    for (const char* name : {"projects", "users", "avg_run_seconds", "error_rate"}) {
      metrics.push_back({name, table.at(row, name)});
    }
  }
  return metrics;
}

// Totals of periods that are covered unequally are compared for each covered second.
Answer against_period_before(const Selection& selection, Metrics (*measure)(const Selection&),
                             WindowSet (*known_time)(const Selection&)) {
  Answer answer = selection.answer({"metric", "value", "previous", "change", "prorated"});
  const Selection before = selection.period_before();
  const auto covered = static_cast<double>(known_time(selection).seconds());
  const auto covered_before = static_cast<double>(known_time(before).seconds());
  const Metrics earlier = covered_before > 0 ? measure(before) : Metrics();

  for (const Metric& metric : measure(selection)) {
    const auto found = std::ranges::find(earlier, metric.name, &Metric::name);
    const Value value = covered > 0 ? metric.value : Value();
    const Value previous = found != earlier.end() ? found->value
                           : earlier.empty()      ? Value()
                                                  : Value(int64_t{0});
    const bool prorated = metric.grows_with_time && covered_before > 0 && covered != covered_before;
    Value change;
    if (to_number(value) && to_number(previous).value_or(0) != 0) {
      const double scale = prorated ? covered_before / covered : 1;
      change = *to_number(value) * scale / *to_number(previous) - 1;
    }
    answer.table.rows.push_back({metric.name, value, previous, change, prorated});
  }
  if (covered > 0 && covered_before > 0 && covered != covered_before) {
    answer.notes.push_back(fmt::format(
        "Job data covers {} of this period and {} of the one before, so totals are compared for "
        "each covered hour.",
        readable_duration(covered), readable_duration(covered_before)));
  }
  return answer;
}

}  // namespace

Answer use_summary(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  Answer answer = against_period_before(selection, use_metrics, [](const Selection& period) {
    return covered_with(period, store::kSlotTimeColumn);
  });
  read_use(selection, {}, Buckets::whole(selection.window)).add_note(answer.notes);
  return answer;
}

Answer job_summary(store::Reader& reader, const Request& request) {
  const Selection selection(reader, request);
  Answer answer = against_period_before(selection, job_metrics,
                                        [](const Selection& period) { return period.covered(); });
  note_unknown_errors(selection, answer.notes);
  return answer;
}

}  // namespace slotwise::reports
