// An invoice month so far, and where it is heading.

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cost/bill.h"
#include "cost/reports.h"

namespace slotwise::cost {
namespace {

// A whole week, so that weekends count for what they are.
constexpr Second kPaceSeconds = 7 * kDay;

using ByKind = std::map<std::string_view, Money>;

Ledger bill_over(const analysis::Selection& selection, const Prices& prices, Window window) {
  if (window.empty()) return {};
  return read_bill(selection.over(window), prices, analysis::Buckets::whole(window));
}

// Settings tell the future of commitments and baselines. The rest follows use.
bool follows_settings(const analysis::Selection& selection, const Line& line) {
  return !selection.filters_jobs() && line.plan != kSpendPlan &&
         (line.item == kCommitment || line.item == kBaseline);
}

// The latest unbroken week before `time` whose jobs were read, or as much of it as there is.
Window pace_window(const analysis::Selection& selection, Second time) {
  const WindowSet covered = selection.over({time - kPaceSeconds, time}).covered();
  return covered.empty() ? Window{} : *std::prev(covered.end());
}

ByKind cost_to_come(const analysis::Selection& selection, const Prices& prices, Window rest,
                    std::vector<std::string>& notes) {
  ByKind cost;
  if (rest.empty()) return cost;
  for (const auto& [line, amount] : bill_over(selection, prices, rest).lines) {
    if (follows_settings(selection, line)) cost[line.item] += amount.cost;
  }
  const Window pace = pace_window(selection, rest.from);
  // Use follows the time of day, so a few hours say nothing of a month.
  if (pace.seconds() < kDay) {
    cost[kAutoscale].unpriced = cost[kOnDemand].unpriced = true;
    notes.emplace_back(
        "Less than a whole day of the last week's jobs was read, so use cannot be projected.");
    return cost;
  }
  for (const auto& [line, amount] : bill_over(selection, prices, pace).lines) {
    if (follows_settings(selection, line)) continue;
    cost[line.item] += amount.cost * share_of(rest.seconds(), pace.seconds());
  }
  notes.push_back(
      fmt::format("The projection is an estimate: it keeps the latest commitments and baselines, "
                  "and the autoscale and on-demand spending of the last {}.",
                  readable_duration(pace.seconds())));
  return cost;
}

ByKind by_kind(const Ledger& bill) {
  ByKind cost;
  for (const auto& [line, amount] : bill.lines) cost[line.item] += amount.cost;
  return cost;
}

}  // namespace

Answer forecast_report(store::Reader& reader, const Request& request) {
  const analysis::Selection selection(reader, request);
  const Prices prices(request.config);
  const Zone zone = Zone::pacific();
  Second known_until = to_second(request.now);
  if (const Window stored = analysis::stored_window(reader); !stored.empty()) {
    known_until = std::min(known_until, stored.to);
  }
  const Second in_month = request.options.has("month") ? selection.window.from : known_until - 1;
  const Window month{zone.add_months(in_month, 0), zone.add_months(in_month, 1)};
  const Window so_far{month.from, std::clamp(known_until, month.from, month.to)};

  const Ledger bill = bill_over(selection, prices, so_far);
  const Window month_before{zone.add_months(in_month, -1), month.from};
  const bool before_is_whole =
      selection.over(month_before).covered().seconds() == month_before.seconds();
  const Ledger before = before_is_whole ? bill_over(selection, prices, month_before) : Ledger();
  Answer answer = ledger_answer(selection.over(so_far), prices, bill,
                                {"kind", "cost_to_date", "projected_cost", "previous_month_cost"});
  ByKind spent = by_kind(bill);
  ByKind previous = by_kind(before);
  ByKind to_come = cost_to_come(selection, prices, {so_far.to, month.to}, answer.notes);
  Money projected;
  for (const std::string_view kind : kKinds) {
    projected += spent[kind] + to_come[kind];
    answer.table.rows.push_back({std::string(kind), spent[kind].value(),
                                 (spent[kind] + to_come[kind]).value(),
                                 before_is_whole ? previous[kind].value() : Value()});
  }
  answer.sections.push_back(
      {"forecast",
       Record{{"month", zone.day(month.from).substr(0, 7)},
              {"elapsed_share", ratio(so_far.seconds(), month.seconds())},
              {"projected_cost", projected.value()},
              {"previous_month_cost", before_is_whole ? before.total().value() : Value()}}});
  return answer;
}

}  // namespace slotwise::cost
