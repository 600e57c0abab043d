#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "demo/calendar.h"
#include "demo/random.h"
#include "model/job.h"

namespace slotwise::demo {

// What a query takes when it gets all the slots that it wants.
struct Size {
  double slots = 0;  // the mean
  double seconds = 0;
  double gib = 0;
};

// Work that is run again and again.
struct Query {
  std::string_view project;
  std::string_view user;
  Size size;
  Labels labels;
  std::vector<std::string> reads;  // project.dataset.table
  std::string writes;
  std::string_view statement_type = "SELECT";
  std::string_view job_type = "QUERY";
  std::string_view priority = "INTERACTIVE";
  std::string_view location = "US";
  double failure_rate = 0.004;
  double cache_hit_rate = 0;
  bool is_story = false;  // all its runs keep their plans, and none fails by chance
  std::string hash;       // Workload::define sets it
};

struct Failure {
  std::string_view reason;
  std::string message;
  double progress = 0;  // the share of the work that is done first
};

enum class Trouble : uint8_t { none, spill, skew };

// One run of a query, before it is scheduled.
struct Task {
  const Query* query = nullptr;
  std::string_view user;
  double input = 1;  // against the query's usual size
  bool cache_hit = false;
  Trouble trouble = Trouble::none;
  Failure failure;  // no reason: it succeeds
};

// Tasks that run one after another.
struct Submission {
  Second time = 0;
  std::vector<Task> tasks;
  bool is_script = false;  // they are the children of one job, and stop at the first failure
};

// The hours in which people work, by the UTC hour at which their day starts.
struct Office {
  int opens = 0;
  double busyness(Second time) const;  // 1 at its busiest
};
constexpr Office kAmericas{13};
constexpr Office kEurope{7};

// Everything that the company asks of BigQuery.
class Workload {
 public:
  explicit Workload(const Calendar& days) : calendar(days) {}

  const Query& define(Query query);
  // A run that differs from the others as runs do: in size, and by the odd failure or cache hit.
  Task run(const Query& query, Second time);
  void submit(Second time, std::vector<Task> tasks, bool is_script = false);

  std::vector<Second> every(Second step, Second offset) const;
  std::vector<Second> arrivals(const Office& office, double busiest_per_hour);

  const Calendar calendar;
  Random design{2026};  // for the standing queries, which are the same whatever the date
  Random random{7};     // for their runs
  std::vector<Submission> submissions;

 private:
  Failure chance_failure(const Query& query);

  std::deque<Query> queries_;
};

std::string warehouse_table(std::string_view dataset, std::string_view table);
Labels dbt_labels(std::string_view model, std::string_view team, std::string_view target = "prod");
Labels airflow_labels(std::string_view dag, std::string_view task, std::string_view team);

constexpr std::string_view kDbt = "dbt@example.com";
constexpr std::string_view kAirflow = "airflow@example.com";

void add_pipelines(Workload& workload);
void add_people(Workload& workload);
void add_stories(Workload& workload);

}  // namespace slotwise::demo
