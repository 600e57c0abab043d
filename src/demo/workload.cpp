#include "demo/workload.h"

#include <array>

namespace slotwise::demo {
namespace {

// A wobble that all of one day's queries share, so that days differ.
double mood_of_day(Second time) { return Random(time / kDay).between(0.9, 1.1); }

}  // namespace

double Office::busyness(Second time) const {
  static constexpr std::array kByHour{0.45, 0.9, 1.0, 0.9, 0.6, 0.8, 0.95, 0.85, 0.6, 0.3, 0.12};
  static constexpr std::array kByWeekday{1.0, 0.97, 0.95, 0.92, 0.75, 0.1, 0.12};
  constexpr double kAfterHours = 0.03;
  const Second since_opening = time - opens * kHour;
  const size_t hour = since_opening % kDay / kHour;
  if (hour >= kByHour.size()) return kAfterHours;
  return std::max(kAfterHours, kByHour[hour] * kByWeekday[weekday(since_opening)]);
}

const Query& Workload::define(Query query) {
  query.hash = random.hex(64);
  return queries_.emplace_back(std::move(query));
}

Task Workload::run(const Query& query, Second time) {
  Task task{&query, query.user, calendar.growth(time) * random.between(0.94, 1.06)};
  if (query.is_story) return task;
  task.input *= mood_of_day(time) * (is_weekend(time) ? 0.85 : 1);
  if (random.chance(query.failure_rate)) {
    task.failure = chance_failure(query);
  } else {
    task.cache_hit = random.chance(query.cache_hit_rate);
  }
  return task;
}

Failure Workload::chance_failure(const Query& query) {
  if (query.job_type != "QUERY") {
    return {"invalid",
            "Error while reading data, error message: JSON table encountered too many errors, "
            "giving up. Rows: 1; errors: 1.",
            0.3};
  }
  const std::string& table = query.reads.front();
  // Machines run queries that parse, so they meet only the first three.
  const bool is_typed = query.user.empty();
  switch (random.below(is_typed ? 9 : 3)) {
    case 0:
      return {"backendError", "Error encountered during execution. Retrying may solve the problem.",
              0.4};
    case 1:
      return {"rateLimitExceeded",
              "Exceeded rate limits: too many api requests per user per method for this user."};
    case 2:
      return {"resourcesExceeded",
              "Resources exceeded during query execution: The query could not be executed in the "
              "allotted memory.",
              0.7};
    case 3:
      return {"accessDenied",
              fmt::format("Access Denied: Table {}: User does not have permission to query it.",
                          table)};
    case 4:
      return {"notFound", fmt::format("Not found: Table {}_v2 was not found in location {}", table,
                                      query.location)};
    case 5:
      return {"stopped", "Job execution was cancelled: User requested cancellation", 0.5};
    case 6:
      return {"invalidQuery",
              fmt::format("Syntax error: Expected end of input but got keyword FROM at [{}:1]",
                          3 + random.below(40))};
    default:
      return {"invalidQuery",
              fmt::format("SELECT list expression references column order_date which is neither "
                          "grouped nor aggregated at [{}:3]",
                          2 + random.below(12))};
  }
}

void Workload::submit(Second time, std::vector<Task> tasks, bool is_script) {
  if (calendar.window().contains(time)) submissions.push_back({time, std::move(tasks), is_script});
}

std::vector<Second> Workload::every(Second step, Second offset) const {
  std::vector<Second> times;
  for (Second time = calendar.window().from + offset; time < calendar.now(); time += step) {
    times.push_back(time);
  }
  return times;
}

std::vector<Second> Workload::arrivals(const Office& office, double busiest_per_hour) {
  std::vector<Second> times;
  Second time = calendar.window().from;
  while ((time += std::lround(random.gap(kHour / busiest_per_hour))) < calendar.now()) {
    if (random.chance(office.busyness(time) * calendar.growth(time))) times.push_back(time);
  }
  return times;
}

std::string warehouse_table(std::string_view dataset, std::string_view table) {
  return fmt::format("acme-warehouse.{}.{}", dataset, table);
}

Labels dbt_labels(std::string_view model, std::string_view team, std::string_view target) {
  return {{"app", "dbt"},
          {"node_id", fmt::format("model_acme_{}", model)},
          {"target_name", std::string(target)},
          {"team", std::string(team)}};
}

Labels airflow_labels(std::string_view dag, std::string_view task, std::string_view team) {
  return {{"airflow-dag", std::string(dag)},
          {"airflow-task", std::string(task)},
          {"team", std::string(team)}};
}

}  // namespace slotwise::demo
