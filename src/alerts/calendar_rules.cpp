// The rules that go by the calendar: the month's budget, a commitment's end, and the data's age.

#include <fmt/format.h>

#include <map>
#include <ranges>

#include "alerts/evidence.h"
#include "alerts/settings.h"
#include "base/text.h"
#include "cost/bill.h"
#include "diagnose/attention.h"
#include "store/coverage.h"

namespace slotwise::alerts {
namespace {

struct Budget {
  double monthly;
  cost::Prices prices;
};

cost::Ledger bill(const analysis::Selection& selection, const Budget& budget, Window window) {
  return cost::read_bill(selection.over(window), budget.prices, analysis::Buckets::whole(window));
}

Evidence budget_evidence(const analysis::Selection& selection, const Budget& budget,
                         Window so_far) {
  const cost::Ledger ledger = bill(selection, budget, so_far);
  const cost::Money spent = ledger.total();
  return {fmt::format("The month has cost {}{} so far, over its budget of {}.",
                      ledger.at_least || spent.unpriced ? "at least " : "",
                      budget.prices.readable(spent.known), budget.prices.readable(budget.monthly)),
          page("/cost", {}, so_far), heaviest_jobs(selection, so_far, "true")};
}

// An invoice month's cost only grows, so bisection finds the quarter of an hour that broke it.
Signal budget_signal(const analysis::Selection& selection, const Budget& budget, Window month) {
  Signal signal{Zone::pacific().day(month.from).substr(0, 7)};
  const Window moments = selection.window.clip({month.from + 1, month.to + 1});
  const auto is_within = [&](Second time) {
    return bill(selection, budget, {month.from, time}).total().known <= budget.monthly;
  };
  if (moments.empty() || is_within(moments.to - 1)) return signal;
  // Sums tell no finer times. An alert that a check raised within a quarter is held by the next.
  signal.held.add(moments);
  const auto end_of = [&](int64_t quarter) {
    return std::clamp(quarter * kQuarterHour, month.from + 1, moments.to - 1);
  };
  const auto quarters =
      std::views::iota(moments.from / kQuarterHour, moments.to / kQuarterHour + 1);
  signal.raised.add(
      {end_of(*std::ranges::partition_point(quarters, is_within, end_of)), month.to + 1});
  signal.explain = [=](Second time) {
    return budget_evidence(selection, budget, {month.from, time});
  };
  return signal;
}

std::vector<Signal> read_budget(const analysis::Selection& selection, const Budget& budget) {
  const Zone zone = Zone::pacific();
  std::vector<Signal> signals;
  for (Second start = zone.add_months(selection.window.from - 1, 0); start < selection.window.to;
       start = zone.add_months(start, 1)) {
    signals.push_back(budget_signal(selection, budget, {start, zone.add_months(start, 1)}));
  }
  return signals;
}

std::vector<Signal> read_commitments(const analysis::Selection& selection, Second notice) {
  std::map<std::string, std::vector<const CommitmentSpan*>> spans_by_id;
  for (const CommitmentSpan& span : selection.capacity().commitments) {
    if (span.end_time) spans_by_id[span.id].push_back(&span);
  }
  std::vector<Signal> signals;
  for (const auto& [id, spans] : spans_by_id) {
    Signal& signal = signals.emplace_back(id);
    for (const CommitmentSpan* span : spans) {
      const Second end = to_second(*span->end_time);
      signal.raised.add(span->window.clip({end - notice, end}));
    }
    signal.explain = [spans](Second time) {
      const auto holds = [&](const CommitmentSpan* span) { return span->window.contains(time); };
      const diagnose::Finding renewal =
          diagnose::describe_renewal(**std::ranges::find_if(spans, holds), time, Zone());
      return Evidence{fmt::format("{}. {}", renewal.title, renewal.evidence), "/reservations"};
    };
  }
  return signals;
}

Signal stale_signal(const std::string& location, const WindowSet& read, Second age) {
  Signal signal{location};
  for (const Window gap : read.gaps({read.hull().from, kForever})) {
    signal.raised.add({gap.from + age, gap.to + 1});
  }
  signal.explain = [=](Second time) {
    const Second last = read.clip({0, time}).hull().to;
    return Evidence{
        fmt::format("The jobs in {} were last read up to {}, {} ago. Their use since then is "
                    "unknown, not zero.",
                    location, format_time(to_micros(last)), readable_duration(time - last)),
        page("/hourly", {{"location", location}})};
  };
  return signal;
}

std::vector<Signal> read_staleness(const analysis::Selection& selection, Second age) {
  const store::Coverage& coverage = store::coverage(selection.reader());
  std::vector<Signal> signals;
  for (const std::string& location : coverage.job_locations()) {
    signals.push_back(stale_signal(location, coverage.jobs(location), age));
  }
  if (signals.empty()) {
    signals.push_back(
        {.subject = "(no data)", .raised = WindowSet(kAllTime), .explain = [](Second) {
           return Evidence{"No jobs have been read yet: run sync or import.", "/"};
         }});
  }
  return signals;
}

}  // namespace

Rule budget_rule(const RuleSettings& settings) {
  Rule rule{.clock = Clock::organization, .looks_back = 1};
  if (const auto monthly = settings.positive("monthly")) {
    rule.read = std::bind_back(read_budget, Budget{*monthly, cost::Prices(settings.config())});
  }
  return rule;
}

Rule commitment_rule(const RuleSettings& settings) {
  const Second notice = settings.duration("before", 30 * kDay, 365 * kDay);
  return {.clock = Clock::wall, .read = std::bind_back(read_commitments, notice)};
}

Rule stale_rule(const RuleSettings& settings) {
  return {.clock = Clock::wall,
          .read = std::bind_back(read_staleness, stale_after(settings.config()))};
}

}  // namespace slotwise::alerts
