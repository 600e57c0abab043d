#include "planner/on_demand_costs.h"

#include "cost/on_demand.h"
#include "model/reservation_id.h"
#include "store/sql.h"

namespace slotwise::planner {

std::map<LocatedProject, OnDemandCost> read_on_demand_costs(const analysis::Selection& selection,
                                                            const cost::Prices& prices) {
  std::map<LocatedProject, OnDemandCost> costs;
  const cost::OnDemand charged =
      cost::read_on_demand(selection, prices, {selection.dimension("project")},
                           analysis::Buckets::whole(selection.window));
  for (const cost::OnDemandCharge& charge : charged.charges) {
    costs[{charge.location, charge.key[0]}].charged += charge.amount.cost;
  }
  store::Result rows = selection.reader().query(store::sql_file(
      "planner/reserved_bytes", {{"ended", store::times_in("end_time", selection.window)},
                                 {"free_pool", store::quoted(kFreePipelinePool)}}));
  while (rows.next()) {
    const cost::Money per_tib = cost::Money::of(prices.on_demand_tib(rows.text(0)));
    costs[LocatedProject(rows.text(0), rows.text(1))].if_moved =
        rows.is_null(2) ? cost::Money::of(std::nullopt) : per_tib * (rows.real(2) / kBytesPerTib);
  }
  return costs;
}

}  // namespace slotwise::planner
