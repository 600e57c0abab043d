// What people run, mostly in office hours.

#include <array>

#include "demo/workload.h"

namespace slotwise::demo {
namespace {

constexpr std::array<std::string_view, 8> kMarts{
    "fct_orders",   "fct_events",    "dim_customers", "agg_orders_daily",
    "fct_payments", "fct_campaigns", "fct_inventory", "fct_shipments"};

// People who share a project and write their own queries.
struct Group {
  std::string_view project;
  std::vector<std::string_view> members;
  double busiest_per_hour = 0;
  Size smallest;
  Size largest;
  Office office = kAmericas;
  std::string_view location = "US";
};

Size size_between(Random& random, const Size& smallest, const Size& largest) {
  return {random.size(smallest.slots, largest.slots),
          random.size(smallest.seconds, largest.seconds), random.size(smallest.gib, largest.gib)};
}

std::vector<std::string> some_marts(Random& random, std::string_view project = "acme-warehouse") {
  std::vector<std::string> tables;
  size_t mart = random.below(kMarts.size());
  for (int64_t count = 1 + random.below(3); count > 0; --count) {
    tables.push_back(fmt::format("{}.marts.{}", project, kMarts[mart++ % kMarts.size()]));
  }
  return tables;
}

void add_group(Workload& workload, const Group& group) {
  constexpr int kSavedQueries = 25;
  constexpr double kShareOfSavedQueries = 0.6;
  Random& random = workload.random;
  const auto write_query = [&](Random& source) {
    return &workload.define({
        .project = group.project,
        .size = size_between(source, group.smallest, group.largest),
        .reads = group.location == "US" ? some_marts(source) : some_marts(source, group.project),
        .location = group.location,
        .failure_rate = 0.04,
        .cache_hit_rate = 0.06,
    });
  };
  std::vector<const Query*> saved(kSavedQueries);
  for (const Query*& query : saved) query = write_query(workload.design);
  for (const Second time : workload.arrivals(group.office, group.busiest_per_hour)) {
    Task task = workload.run(
        *(random.chance(kShareOfSavedQueries) ? random.favourite(saved) : write_query(random)),
        time);
    task.user = random.favourite(group.members);
    workload.submit(time, {task});
  }
}

std::vector<Group> groups() {
  return {
      {"acme-product",
       {"elena.rossi@example.com", "tom.okafor@example.com", "mei.lin@example.com",
        "jonas.berg@example.com", "aisha.khan@example.com", "diego.soto@example.com"},
       19,
       {200, 20, 5},
       {560, 190, 900}},
      {"acme-sales-ops",
       {"grace.kim@example.com", "omar.haddad@example.com", "lucy.grant@example.com"},
       9,
       {180, 15, 2},
       {480, 170, 300}},
      {"acme-growth",
       {"noah.fischer@example.com", "zoe.adams@example.com", "ravi.menon@example.com"},
       7,
       {200, 15, 20},
       {500, 140, 1200}},
      {"acme-analytics",
       {"sam.carter@example.com", "ines.duarte@example.com", "ben.novak@example.com"},
       7,
       {100, 10, 5},
       {280, 240, 700}},
      {"acme-ml",
       {"yuki.tanaka@example.com", "leo.martin@example.com", "nadia.petrov@example.com"},
       4,
       {120, 20, 20},
       {380, 420, 1500}},
      {"acme-marketing",
       {"chloe.evans@example.com", "max.weber@example.com"},
       4,
       {150, 4, 10},
       {450, 120, 900}},
      {"acme-eu-reporting",
       {"anna.kowalski@example.com", "luc.moreau@example.com", "sofia.marin@example.com"},
       10,
       {25, 10, 1},
       {90, 240, 120},
       kEurope,
       "EU"},
  };
}

// Opening a dashboard runs all its tiles at once.
void add_dashboards(Workload& workload) {
  Random& random = workload.random;
  std::vector<std::vector<const Query*>> dashboards;
  for (const std::string_view name :
       {"daily_sales", "conversion_funnel", "marketing_spend", "stock_levels", "delivery_times",
        "support_backlog", "customer_retention", "regional_margin"}) {
    auto& tiles = dashboards.emplace_back(2 + workload.design.below(2));
    for (const Query*& tile : tiles) {
      tile = &workload.define({
          .project = "acme-looker",
          .user = "looker@example.com",
          .size = size_between(workload.design, {90, 70, 4}, {190, 230, 200}),
          .labels = {{"looker-context-dashboard", std::string(name)},
                     {"looker-context-instance_slug", "acme"},
                     {"team", "analytics"}},
          .reads = some_marts(workload.design),
          .cache_hit_rate = 0.2,
      });
    }
  }
  const auto open_dashboard = [&](Second time) {
    for (const Query* tile : random.favourite(dashboards)) {
      workload.submit(time + random.below(3), {workload.run(*tile, time)});
    }
  };
  for (const Second time : workload.arrivals(kAmericas, 20)) open_dashboard(time);
  for (const Second time : workload.arrivals(kEurope, 11)) open_dashboard(time);
}

// Engineers build a few models at a time, in short bursts that the autoscaler holds for a minute.
void add_development(Workload& workload) {
  constexpr std::array<std::string_view, 4> kEngineers{
      "hana.sato@example.com", "will.turner@example.com", "ivan.horvat@example.com",
      "maya.cohen@example.com"};
  Random& random = workload.random;
  std::vector<const Query*> models;
  models.reserve(kMarts.size());
  for (const std::string_view mart : kMarts) {
    models.push_back(&workload.define({
        .project = "acme-warehouse-dev",
        .size = size_between(workload.design, {90, 8, 2}, {240, 70, 60}),
        .labels = dbt_labels(mart, "platform", "dev"),
        .reads = some_marts(workload.design),
        .writes = fmt::format("acme-warehouse-dev.scratch.{}", mart),
        .statement_type = "CREATE_TABLE_AS_SELECT",
        .failure_rate = 0.04,
    }));
  }
  for (const Second time : workload.arrivals(kAmericas, 12)) {
    const std::string_view engineer = random.favourite(kEngineers);
    std::vector<Task> tasks(1 + random.below(3));
    for (Task& task : tasks) {
      task = workload.run(*random.favourite(models), time);
      task.user = engineer;
    }
    workload.submit(time, std::move(tasks));
  }
}

}  // namespace

void add_people(Workload& workload) {
  for (const Group& group : groups()) add_group(workload, group);
  add_dashboards(workload);
  add_development(workload);
}

}  // namespace slotwise::demo
