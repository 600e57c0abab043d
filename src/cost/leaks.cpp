// On-demand charges in the locations that have reservations.

#include <algorithm>
#include <set>

#include "analysis/use.h"
#include "cost/caveats.h"
#include "cost/on_demand.h"
#include "cost/reports.h"
#include "model/reservation_id.h"

namespace slotwise::cost {
namespace {

std::set<std::string> locations_with_reservations(const analysis::Selection& selection) {
  std::set<std::string> locations;
  for (const ReservationHistory& reservation : selection.capacity().reservations) {
    if (has_capacity_record(selection, reservation.id)) locations.insert(reservation.location);
  }
  for (const auto& [id, slot_ms] : use_by_reservation(selection.unfiltered())) {
    if (const auto parsed = ReservationId::parse(id)) locations.insert(parsed->location);
  }
  return locations;
}

// Where the project's own assignment sends its queries at the window's end. Folders are not known.
Value assigned_to(const analysis::Selection& selection, const OnDemandCharge& leak) {
  for (const AssignmentSpan& span : selection.capacity().assignments) {
    if (span.window.contains(selection.window.to - 1) && span.location == leak.location &&
        span.assignee_type == "PROJECT" && span.assignee_id == leak.key[0] &&
        span.job_type == "QUERY") {
      return std::string(reservation_name(span.reservation_id));
    }
  }
  return {};
}

using Place = std::pair<std::string, std::string>;  // a project and a location

std::map<Place, int64_t> on_demand_slot_ms(const analysis::Selection& selection) {
  std::vector<analysis::Dimension> dimensions;
  for (const std::string_view name : {"project", "location", "reservation", "job_type"}) {
    dimensions.push_back(selection.dimension(name));
  }
  const auto use =
      analysis::read_use(selection, dimensions, analysis::Buckets::whole(selection.window));
  std::map<Place, int64_t> slot_ms;
  for (const analysis::UseGroup& group : use.groups) {
    const auto& key = group.key;
    if (key[2].empty() && (key[3].empty() || key[3] == "QUERY")) {
      slot_ms[{key[0], key[1]}] += group.slot_ms;
    }
  }
  return slot_ms;
}

}  // namespace

Answer leaks_report(store::Reader& reader, const Request& request) {
  const analysis::Selection asked(reader, request);
  const analysis::Selection selection = until_now(asked);
  const Prices prices(request.config);
  const std::set<std::string> locations = locations_with_reservations(selection);
  OnDemand on_demand = read_on_demand(selection, prices, {selection.dimension("project")},
                                      analysis::Buckets::whole(selection.window));
  std::erase_if(on_demand.charges, [&](const OnDemandCharge& charge) {
    return !locations.contains(charge.location) || charge.amount.is_zero();
  });
  std::ranges::stable_sort(on_demand.charges, std::greater(),
                           [](const OnDemandCharge& charge) { return charge.amount.cost.known; });

  Ledger ledger;
  for (const OnDemandCharge& charge : on_demand.charges) ledger.add({}, charge.amount);
  on_demand.add_notes(ledger);
  add_unread_jobs_caveat(selection, false, ledger);
  Answer answer = ledger_answer(asked, prices, ledger,
                                {"project_id", "location", "assigned_to", "jobs", "bytes_billed",
                                 "cost", "slot_hours", "slot_cost"});
  std::map<Place, int64_t> slot_ms = on_demand_slot_ms(selection);
  for (const OnDemandCharge& leak : on_demand.charges) {
    const double slot_hours = slot_ms[{leak.key[0], leak.location}] / kSlotMsPerHour;
    const Money slot_cost = Money::of(prices.slot_hour(leak.location, "ENTERPRISE")) * slot_hours;
    answer.table.rows.push_back({text_or_null(leak.key[0]), leak.location,
                                 assigned_to(selection, leak), leak.jobs,
                                 static_cast<int64_t>(leak.amount.bytes_billed),
                                 leak.amount.cost.value(), slot_hours, slot_cost.value()});
  }
  if (!answer.table.rows.empty()) {
    answer.notes.emplace_back(
        "The slot cost of on-demand jobs is their slot time at the Enterprise pay-as-you-go price, "
        "without the waste that a reservation adds or the idle slots that it may have.");
  }
  return answer;
}

}  // namespace slotwise::cost
