#include "cost/on_demand.h"

#include <fmt/format.h>

#include <set>

#include "base/text.h"
#include "store/sql.h"

namespace slotwise::cost {
namespace {

std::string billable_jobs(Window window) {
  return store::sql_file("cost/on_demand_jobs", {{"ended", store::times_in("end_time", window)}});
}

// The first TiB of each invoice month is free, whichever jobs the window and filters pick.
std::string free_share_sql(store::Reader& reader, Window window) {
  std::string sql = "CASE WHEN false THEN 0 ";
  const Zone zone = Zone::pacific();
  const analysis::Buckets months = analysis::Buckets::months(window, zone);
  for (size_t index = 0; index < months.size(); ++index) {
    Window free{months.start(index), zone.add_months(months.start(index), 1)};
    store::Result last = reader.query(store::sql_file(
        "cost/free_tier",
        {{"jobs", billable_jobs(free)}, {"free_bytes", store::literal(kBytesPerTib)}}));
    if (last.next()) {
      free.to = last.integer(0);
      sql += fmt::format("WHEN period = {} THEN {} ", free.to, store::literal(last.real(1)));
    }
    sql += fmt::format("WHEN {} THEN 1 ", store::seconds_in("period", free));
  }
  return sql + "ELSE 0 END";
}

}  // namespace

OnDemand read_on_demand(const analysis::Selection& selection, const Prices& prices,
                        const std::vector<analysis::Dimension>& dimensions,
                        const analysis::Buckets& buckets) {
  const Window window = buckets.window();
  std::string columns;
  for (const analysis::Dimension& dimension : dimensions) columns += ", " + dimension.sql;
  const Second step = buckets.size() > 1 ? kQuarterHour : kForever;
  store::Result rows = selection.reader().query(store::sql_file(
      "cost/on_demand",
      {{"period", fmt::format("period // {0} * {0}", step)},
       {"free_share", prices.free_tier() ? free_share_sql(selection.reader(), window) : "0"},
       {"dimensions", columns},
       {"jobs", billable_jobs(window)},
       {"where", selection.where()}}));

  constexpr size_t kFirstDimension = 8;
  const double model_surcharge = prices.built_in_model_factor() - 1;
  OnDemand on_demand;
  while (rows.next()) {
    OnDemandCharge charge{.bucket = buckets.index(std::max(window.from, rows.integer(0))),
                          .location = std::string(rows.text(1)),
                          .jobs = rows.integer(2)};
    const double bytes = rows.real(3);
    const double paid_bytes = left_of(bytes + rows.real(4) * model_surcharge, rows.real(5));
    charge.amount = {
        .cost = Money::of(prices.on_demand_tib(charge.location)) * (paid_bytes / kBytesPerTib),
        .bytes_billed = bytes};
    on_demand.untyped_models += rows.integer(6);
    on_demand.hidden_jobs += rows.integer(7);
    for (size_t index = 0; index < dimensions.size(); ++index) {
      charge.key.emplace_back(rows.text(kFirstDimension + index));
    }
    on_demand.charges.push_back(std::move(charge));
  }
  return on_demand;
}

void OnDemand::add_notes(Ledger& ledger) const {
  std::set<std::string> unpriced;
  for (const OnDemandCharge& charge : charges) {
    if (charge.amount.cost.unpriced) unpriced.insert(charge.location);
  }
  for (const std::string& location : unpriced) {
    ledger.notes.push_back(
        fmt::format("No on-demand price is known for {0}, so its cost is unknown. Set on_demand "
                    "under [prices.regions.{0}] in the configuration.",
                    location));
  }
  if (hidden_jobs > 0) {
    ledger.add_shortfall(
        fmt::format("the bytes billed of {} are not stored; row-level security hides them, and an "
                    "export may leave them out",
                    counted(hidden_jobs, "on-demand job")));
  }
  if (untyped_models > 0) {
    ledger.notes.push_back(fmt::format(
        "The model type of {} is not stored, so the price of a built-in model is assumed. An "
        "external model costs the price of a query, plus its training outside BigQuery.",
        counted(untyped_models, "CREATE MODEL job")));
  }
}

}  // namespace slotwise::cost
