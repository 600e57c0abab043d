// The incidents that a visitor can find. Each falls on one of the last four workdays, so it is in
// the last seven days whenever the demo starts. organization.cpp holds the settings behind them.

#include "demo/workload.h"

namespace slotwise::demo {
namespace {

// A daily Airflow task whose slow run is the story.
Query daily_task(std::string_view project, std::string_view dag, std::string_view task,
                 std::string_view team, Size size) {
  return {
      .project = project,
      .user = kAirflow,
      .size = size,
      .labels = airflow_labels(dag, task, team),
      .reads = {warehouse_table("marts", "fct_events"), warehouse_table("marts", "dim_customers")},
      .writes = fmt::format("{}.{}.{}", project, dag, task),
      .statement_type = "CREATE_TABLE_AS_SELECT",
      .is_story = true,
  };
}

// `alter(task, day)` may change each day's run.
template <typename Alter>
void run_daily(Workload& workload, Query definition, Second clock, Alter alter) {
  const Query& query = workload.define(std::move(definition));
  for (const Second time : workload.every(kDay, clock)) {
    Task task = workload.run(query, time);
    alter(task, time - clock);
    workload.submit(time, {task});
  }
}

void run_daily(Workload& workload, Query definition, Second clock) {
  run_daily(workload, std::move(definition), clock, [](Task&, Second) {});
}

const Query& one_off(Workload& workload, std::string_view project, std::string_view user,
                     std::string_view table, Size size) {
  return workload.define({
      .project = project,
      .user = user,
      .size = size,
      .reads = {warehouse_table("marts", "fct_events"), warehouse_table("marts", "fct_orders")},
      .writes = fmt::format("{}.scratch.{}", project, table),
      .statement_type = "CREATE_TABLE_AS_SELECT",
      .is_story = true,
  });
}

// A join without its condition fills dashboards, and its author starts it a second time.
void add_runaway_job(Workload& workload) {
  run_daily(workload,
            daily_task("acme-analytics", "executive_report", "revenue_summary", "analytics",
                       {880, 90, 420}),
            clock_time(18, 30));
  const Query& cross_join = one_off(workload, "acme-analytics", "ben.novak@example.com",
                                    "orders_with_events", {2600, 2400, 5200});
  const Second start = workload.calendar.workday(0) + clock_time(17, 52);
  workload.submit(start, {workload.run(cross_join, start)});
  Task again = workload.run(cross_join, start);
  again.failure = {"stopped", "Job execution was cancelled: User requested cancellation", 0.13};
  workload.submit(start + 24 * kMinute, {again});
}

// A release renames a column that the shop's own queries still read, until it is rolled back.
void add_bad_deploy(Workload& workload) {
  constexpr int kAttempts = 6;
  const Second day = workload.calendar.workday(1);
  const Window broken{day + clock_time(15, 5), day + clock_time(19, 40)};
  for (const std::string_view feed : {"bestsellers", "loyalty_offers"}) {
    const Query& query = workload.define({
        .project = "acme-storefront",
        .user = "storefront-api@example.com",
        .size = {90, 5, 9},
        .labels = {{"service", "storefront"}, {"feed", std::string(feed)}, {"team", "commerce"}},
        .reads = {warehouse_table("marts", "dim_customers")},
    });
    for (const Second time : workload.every(10 * kMinute, 4 * kMinute)) {
      std::vector tasks{workload.run(query, time)};
      if (broken.contains(time)) {
        tasks.front().failure = {
            "invalidQuery",
            "Unrecognized name: loyalty_tier; Did you mean loyalty_level? at [14:9]"};
        tasks.resize(kAttempts, Task(tasks.front()));
      }
      workload.submit(time, std::move(tasks));
    }
  }
}

// It wants three times what eu-reporting has had since its maximum was cut.
void add_capacity_cut(Workload& workload) {
  Query query = daily_task("acme-eu-reporting", "vat", "vat_return", "europe", {360, 170, 260});
  query.location = "EU";
  query.reads = {"acme-eu-reporting.marts.eu_orders", "acme-eu-reporting.marts.eu_payments"};
  run_daily(workload, std::move(query), clock_time(5, 5));
}

// finance borrows nearly all that it uses, until ml needs its own slots for a backfill.
void add_lost_idle_slots(Workload& workload) {
  run_daily(
      workload,
      daily_task("acme-finance", "daily_close", "revenue_recognition", "finance", {380, 150, 380}),
      clock_time(15, 12));
  Query backfill = daily_task("acme-ml", "recommendations", "backfill_features", "data-science",
                              {1500, 170, 1100});
  backfill.user = "yuki.tanaka@example.com";
  const Query& month = workload.define(std::move(backfill));
  const Second start = workload.calendar.workday(3) + clock_time(14, 48);
  workload.submit(start, std::vector(12, workload.run(month, start)));
}

void add_grown_input(Workload& workload) {
  const Second since = workload.calendar.days_ago(6);
  run_daily(workload,
            daily_task("acme-warehouse", "web_analytics", "sessionize", "product", {320, 330, 800}),
            clock_time(11, 30), [&](Task& task, Second day) {
              if (day >= since) task.input *= 3.4;
            });
}

void add_trouble(Workload& workload, Query query, Second clock, Second on_day, Trouble trouble) {
  run_daily(workload, std::move(query), clock, [&](Task& task, Second day) {
    if (day == on_day) task.trouble = trouble;
  });
}

void add_spill_and_skew(Workload& workload) {
  add_trouble(
      workload,
      daily_task("acme-warehouse", "identity", "match_customers", "commerce", {280, 260, 540}),
      clock_time(12, 30), workload.calendar.workday(1), Trouble::spill);
  add_trouble(workload,
              daily_task("acme-warehouse", "merchandising", "product_affinity", "commerce",
                         {300, 220, 610}),
              clock_time(23, 30), workload.calendar.workday(2), Trouble::skew);
}

// A notebook starts a query for each experiment at once, and adhoc runs five at a time.
void submit_notebook(Workload& workload, const Query& query, Second start, int experiments) {
  for (int index = 0; index < experiments; ++index) {
    Task task = workload.run(query, start);
    task.input *= workload.random.between(0.6, 1.4);
    workload.submit(start + index, {task});
  }
}

void add_long_queues(Workload& workload) {
  run_daily(workload,
            daily_task("acme-product", "experiments", "daily_scorecard", "product", {130, 45, 70}),
            clock_time(12, 20));
  const Query& query = one_off(workload, "acme-product", "tom.okafor@example.com",
                               "experiment_lift", {300, 50, 150});
  submit_notebook(workload, query, workload.calendar.workday(0) + clock_time(12, 12), 36);
  // So that some jobs are running and some are queued when the demo starts.
  submit_notebook(workload, query, workload.calendar.now() - 2 * kMinute, 9);
}

}  // namespace

void add_stories(Workload& workload) {
  add_runaway_job(workload);
  add_bad_deploy(workload);
  add_capacity_cut(workload);
  add_lost_idle_slots(workload);
  add_grown_input(workload);
  add_spill_and_skew(workload);
  add_long_queues(workload);
}

}  // namespace slotwise::demo
