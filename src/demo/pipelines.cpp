// What machines run on a schedule.

#include <array>
#include <span>

#include "demo/workload.h"

namespace slotwise::demo {
namespace {

using Queries = std::vector<const Query*>;

struct Subject {
  std::string_view name;
  std::string_view team;
};
constexpr std::array<Subject, 8> kSubjects{{
    {"orders", "commerce"},
    {"events", "product"},
    {"payments", "finance"},
    {"customers", "commerce"},
    {"inventory", "commerce"},
    {"campaigns", "marketing"},
    {"shipments", "commerce"},
    {"tickets", "product"},
}};

void submit_chain(Workload& workload, Second time, const Queries& queries, bool is_script = false) {
  std::vector<Task> tasks;
  for (const Query* query : queries) tasks.push_back(workload.run(*query, time));
  workload.submit(time + workload.random.below(20), std::move(tasks), is_script);
}

// Files land every hour, and are loaded on the free pool.
void add_loads(Workload& workload) {
  Queries loads;
  for (const Subject& subject : std::span(kSubjects).first(4)) {
    loads.push_back(&workload.define({
        .project = "acme-ingest",
        .user = kAirflow,
        .size = {workload.design.size(120, 260), workload.design.size(30, 90), 3},
        .labels = airflow_labels("land_files", fmt::format("load_{}", subject.name), "platform"),
        .writes = warehouse_table("raw", subject.name),
        .statement_type = "",
        .job_type = "LOAD",
        .priority = "BATCH",
    }));
  }
  for (const Second time : workload.every(kHour, clock_time(0, 2))) {
    submit_chain(workload, time, loads);
  }
  const Query& export_orders = workload.define({
      .project = "acme-ingest",
      .user = kAirflow,
      .size = {120, 140, 60},
      .labels = airflow_labels("partner_feed", "export_orders", "platform"),
      .reads = {warehouse_table("marts", "fct_orders")},
      .statement_type = "",
      .job_type = "EXTRACT",
      .priority = "BATCH",
      .failure_rate = 0,
  });
  for (const Second time : workload.every(kDay, clock_time(10, 15))) {
    submit_chain(workload, time, {&export_orders});
  }
}

// The floor under etl's use: changes from the shop's databases, merged around the clock.
void add_change_capture(Workload& workload) {
  Second offset = 0;
  for (const Subject& subject : std::span(kSubjects).first(3)) {
    const Query& merge = workload.define({
        .project = "acme-ingest",
        .user = "datastream@example.com",
        .size = {workload.design.between(240, 300), workload.design.between(150, 190), 40},
        .labels = {{"app", "cdc"}, {"team", "platform"}},
        .reads = {warehouse_table("raw", subject.name)},
        .writes = warehouse_table("replica", subject.name),
        .statement_type = "MERGE",
    });
    for (const Second time : workload.every(kQuarterHour, offset)) {
      submit_chain(workload, time, {&merge});
    }
    offset += 5 * kMinute;
  }
}

const Query& define_model(Workload& workload, const Subject& subject, const std::string& model,
                          std::vector<std::string> reads, Size size) {
  const bool is_staging = model.starts_with("stg_");
  return workload.define({
      .project = "acme-warehouse",
      .user = kDbt,
      .size = size,
      .labels = dbt_labels(model, subject.team),
      .reads = std::move(reads),
      .writes = warehouse_table(is_staging ? "staging" : "marts", model),
      .statement_type = is_staging ? "MERGE" : "CREATE_TABLE_AS_SELECT",
  });
}

void add_hourly_models(Workload& workload) {
  Random& design = workload.design;
  Queries models;
  for (const Subject& subject : std::span(kSubjects).first(6)) {
    models.push_back(&define_model(workload, subject, fmt::format("stg_{}", subject.name),
                                   {warehouse_table("replica", subject.name)},
                                   {design.size(200, 420), design.size(60, 200), 90}));
  }
  for (const Second time : workload.every(kHour, clock_time(0, 10))) {
    submit_chain(workload, time, models);
  }
}

// dbt with three threads, each of which builds the marts of one subject after another.
void add_nightly_models(Workload& workload) {
  Random& design = workload.design;
  std::array<Queries, 3> threads;
  size_t next_thread = 0;
  for (const Subject& subject : kSubjects) {
    Queries& thread = threads[next_thread++ % threads.size()];
    std::string source = warehouse_table("staging", fmt::format("stg_{}", subject.name));
    for (const std::string_view pattern :
         {"int_{}_enriched", "fct_{}", "agg_{}_daily", "agg_{}_by_region", "rpt_{}_cohorts"}) {
      const double seconds = design.size(240, 1900);
      thread.push_back(&define_model(workload, subject,
                                     fmt::format(fmt::runtime(pattern), subject.name),
                                     {source, warehouse_table("marts", "dim_customers")},
                                     {design.size(220, 400), seconds, seconds * 1.4}));
      source = thread.back()->writes;
    }
  }
  for (const Second time : workload.every(kDay, clock_time(4))) {
    for (const Queries& thread : threads) submit_chain(workload, time, thread);
  }
}

// A script, once an hour through the day.
void add_ledger(Workload& workload) {
  const auto step = [&](std::string_view statement, std::string_view table, Size size) {
    return &workload.define({
        .project = "acme-finance",
        .user = kAirflow,
        .size = size,
        .labels = airflow_labels("ledger", "reconcile", "finance"),
        .reads = {warehouse_table("marts", "fct_payments"), "acme-finance.ledger.entries"},
        .writes = fmt::format("acme-finance.ledger.{}", table),
        .statement_type = statement,
    });
  };
  const Queries script{step("CREATE_TABLE_AS_SELECT", "unmatched", {250, 600, 310}),
                       step("MERGE", "entries", {230, 770, 180}),
                       step("DELETE", "suspense", {120, 40, 6}),
                       step("INSERT", "balances", {210, 360, 95})};
  for (const Second time : workload.every(kHour, clock_time(0, 30))) {
    if (time % kDay >= clock_time(8)) submit_chain(workload, time, script, true);
  }
}

void add_machine_learning(Workload& workload) {
  const auto step = [&](std::string_view task, std::string_view statement, Size size) {
    return &workload.define({
        .project = "acme-ml",
        .user = "vertex-pipelines@example.com",
        .size = size,
        .labels = airflow_labels("recommendations", task, "data-science"),
        .reads = {warehouse_table("marts", "fct_events"), warehouse_table("marts", "fct_orders")},
        .writes = fmt::format("acme-ml.recommendations.{}", task),
        .statement_type = statement,
        .priority = "BATCH",
    });
  };
  const Queries pipeline{step("features", "CREATE_TABLE_AS_SELECT", {340, 2300, 2100}),
                         step("training_set", "CREATE_TABLE_AS_SELECT", {300, 1500, 640}),
                         step("scores", "INSERT", {320, 2600, 900})};
  for (const Second time : workload.every(kDay, clock_time(1))) {
    submit_chain(workload, time, pipeline);
  }
}

void add_european_models(Workload& workload) {
  Queries models;
  for (const Subject& subject : std::span(kSubjects).first(3)) {
    const std::string model = fmt::format("eu_{}", subject.name);
    models.push_back(&workload.define({
        .project = "acme-eu-reporting",
        .user = kDbt,
        .size = {workload.design.between(70, 95), workload.design.between(280, 400), 35},
        .labels = dbt_labels(model, "europe"),
        .reads = {fmt::format("acme-eu-reporting.raw.{}", subject.name)},
        .writes = "acme-eu-reporting.marts." + model,
        .statement_type = "MERGE",
        .location = "EU",
    }));
  }
  for (const Second time : workload.every(kHour, clock_time(0, 35))) {
    submit_chain(workload, time, models);
  }
}

// Nobody gave this project an assignment, so it pays by the byte.
void add_marketing_audiences(Workload& workload) {
  Second offset = clock_time(0, 20);
  for (const std::string_view audience : {"lapsed_buyers", "cart_abandoners", "high_value"}) {
    const Query& query = workload.define({
        .project = "acme-marketing",
        .user = "audience-sync@example.com",
        .size = {workload.design.size(280, 420), 420, workload.design.size(500, 1400)},
        .labels = {{"data_source_id", "scheduled_query"}, {"team", "marketing"}},
        .reads = {warehouse_table("marts", "fct_events")},
        .writes = fmt::format("acme-marketing.audiences.{}", audience),
        .statement_type = "CREATE_TABLE_AS_SELECT",
    });
    for (const Second time : workload.every(4 * kHour, offset)) {
      submit_chain(workload, time, {&query});
    }
    offset += kHour;
  }
}

}  // namespace

void add_pipelines(Workload& workload) {
  add_loads(workload);
  add_change_capture(workload);
  add_hourly_models(workload);
  add_nightly_models(workload);
  add_ledger(workload);
  add_machine_learning(workload);
  add_european_models(workload);
  add_marketing_audiences(workload);
}

}  // namespace slotwise::demo
