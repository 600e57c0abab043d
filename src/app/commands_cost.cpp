#include "app/catalogue.h"
#include "app/cost_of_queries.h"
#include "cost/change.h"
#include "cost/reports.h"
#include "reports/reports.h"

namespace slotwise::app {
namespace {

OptionList ledger_options(std::string_view by_help) {
  return report_options() +
         OptionList{{"by", "NAMES", by_help, OptionKind::repeated},
                    {"top", "N", "Keep the N dearest groups and sum the rest as (other)"}};
}

OptionList chargeback_options() {
  return report_options() + grouping_options() +
         OptionList{
             {"separate-waste", "", "Keep waste out of the shares, as the row (waste)",
              OptionKind::flag},
             {"invoice-total", "AMOUNT", "Add a row for the difference from this invoice total"},
         };
}

OptionList change_options() {
  return report_options() +
         OptionList{
             {"against-from", "TIME", "Start of the period to compare with"},
             {"against-to", "TIME", "End of the period to compare with"},
             {"against-month", "YYYY-MM", "Compare with this invoice month"},
             {"by", "NAMES",
              "Split the difference by each of these in turn: kind, reservation, project, user, "
              "team, query or label:KEY",
              OptionKind::repeated},
             {"top", "N", "Keep the N largest moves of each split (default 5)"},
         };
}

Answer waste(store::Reader& reader, const Request& request) {
  Answer answer = cost::waste_report(reader, request);
  for (Section& section : answer.sections) {
    if (section.name != "bursts") continue;
    name_queries(analysis::Selection(reader, request), std::get<Table>(section.content));
  }
  return answer;
}

Answer chargeback(store::Reader& reader, const Request& request) {
  Answer answer = cost::chargeback_report(reader, request);
  name_queries(analysis::Selection(reader, request), answer.table);
  return answer;
}

// Adds the settings that changed from the start of one period to the end of the other.
Answer cost_change(store::Reader& reader, const Request& request) {
  Answer answer = cost::cost_change_report(reader, request);
  const analysis::Selection selection(reader, request);
  WindowSet both(selection.window);
  both.add(cost::compared_period(selection).window);
  name_queries(selection.over(both.hull()), answer.table, "name");
  Request between = request;
  between.options.remove("month");
  between.options.remove("last");
  between.options.set("from", format_time(to_micros(both.hull().from)));
  between.options.set("to", format_time(to_micros(both.hull().to)));
  answer.sections.push_back({"changes", reports::changes(reader, between).table});
  return answer;
}

}  // namespace

std::vector<Command> cost_commands() {
  return {
      {"bill", Route::report, "What was charged: commitments, baseline, autoscale and on-demand",
       "report bill --month 2026-11 --by reservation", cost::bill_report,
       ledger_options("Group by day or month, reservation, edition, location or plan; several "
                      "with commas")},
      {"waste", Route::report, "The capacity bill by what was used and why the rest was not",
       "report waste --last 30d --by reservation", waste,
       ledger_options(
           "Group by day or month, reservation, edition or location; several with commas") +
           OptionList{{"bursts", "N",
                       "List the N queries that caused the most hold (default 10; 0 is faster)"}}},
      {"chargeback", Route::report, "The bill shared among projects, users, labels or teams",
       "report chargeback --month 2026-11 --by team --format csv", chargeback,
       chargeback_options()},
      {"cost-change", Route::report, "Why the bill differs from that of another period",
       "report cost-change --month 2026-11", cost_change, change_options()},
      {"forecast", Route::report, "The invoice month to date, and a projection to its end",
       "report forecast", cost::forecast_report,
       OptionList{{"month", "YYYY-MM", "An invoice month (default: the latest in the store)"}} +
           filter_options() + paging_options()},
      {"leaks", Route::report, "Projects that pay on demand although reservations exist",
       "report leaks --last 30d", cost::leaks_report, report_options()},
  };
}

}  // namespace slotwise::app
