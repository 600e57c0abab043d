#include "diagnose/plan.h"

#include <fmt/format.h>

#include "base/text.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

constexpr int64_t kSkewedTimesTheMean = 3;
constexpr double kTraceOfSpill = 0.01;  // of what a stage shuffles

Value time_of(Stage::Figure milliseconds) {
  constexpr int64_t kLatest = kForever * 1000;
  if (!milliseconds || *milliseconds <= 0 || *milliseconds > kLatest) return {};
  return Time{*milliseconds * 1000};
}

}  // namespace

std::optional<double> Stage::seconds() const {
  if (is_null(time_of(start_ms)) || is_null(time_of(end_ms))) return std::nullopt;
  return std::max<int64_t>(0, *end_ms - *start_ms) / 1000.0;
}

double Stage::straggler_seconds() const {
  if (!compute_ms_avg || !compute_ms_max) return 0;
  const double mean = *compute_ms_avg / 1000.0;
  const double slowest = *compute_ms_max / 1000.0;
  if (slowest < kSkewedTimesTheMean * mean) return 0;
  return std::min(slowest - mean, seconds().value_or(slowest));
}

std::optional<int64_t> Plan::total(Stage::Figure Stage::* figure) const {
  std::optional<int64_t> sum;
  for (const Stage& stage : stages) {
    if (stage.*figure) sum = sum.value_or(0) + *(stage.*figure);
  }
  return sum;
}

double Plan::straggler_seconds() const {
  double sum = 0;
  for (const Stage& stage : stages) sum += stage.straggler_seconds();
  return sum;
}

double Plan::spilling_seconds(double run_seconds) const {
  double seconds = 0;
  for (const Stage& stage : stages) {
    const double spilled = stage.spilled_bytes.value_or(0);
    if (spilled > kTraceOfSpill * stage.shuffle_bytes.value_or(0))
      seconds += stage.seconds().value_or(run_seconds);
  }
  return std::min(seconds, run_seconds);
}

Value Plan::time_share(const Stage& stage) const {
  double all = 0;
  for (const Stage& other : stages) all += other.seconds().value_or(0);
  return stage.seconds() ? ratio(*stage.seconds(), all) : Value();
}

const Stage* Plan::find(std::string_view name) const {
  const auto found = std::ranges::find(stages, name, &Stage::name);
  return found == stages.end() ? nullptr : &*found;
}

Insights read_insights(store::Reader& reader, const JobRecord& job) {
  auto row = reader.query(store::sql_file("diagnose/insights", {{"job", job.row()}}));
  row.next();
  return {row.integer(0) != 0, row.integer(1) != 0, row.integer(2) != 0};
}

Plan read_plan(store::Reader& reader, const JobRecord& job) {
  Plan plan;
  auto rows = reader.query(store::sql_file("diagnose/stages", {{"job", job.row()}}));
  while (rows.next()) {
    Stage stage{.name = std::string(rows.text(1)), .status = std::string(rows.text(2))};
    if (stage.name.empty()) {
      stage.name = fmt::format("S{:02}", rows.optional_integer(0).value_or(plan.stages.size()));
    }
    size_t column = 3;
    for (Stage::Figure* figure :
         {&stage.start_ms, &stage.end_ms, &stage.wait_ms_avg, &stage.read_ms_avg,
          &stage.compute_ms_avg, &stage.write_ms_avg, &stage.compute_ms_max, &stage.slot_ms,
          &stage.shuffle_bytes, &stage.spilled_bytes, &stage.records_read, &stage.records_written,
          &stage.parallel_inputs}) {
      *figure = rows.optional_integer(column++);
    }
    plan.stages.push_back(std::move(stage));
  }
  return plan;
}

Table stage_table(const Plan& plan) {
  Table table{{"name", "status", "start_time", "end_time", "run_seconds", "time_share",
               "total_slot_ms", "avg_wait_ms", "avg_read_ms", "avg_compute_ms", "avg_write_ms",
               "max_compute_ms", "skewed", "shuffle_bytes", "spilled_bytes", "records_read",
               "records_written", "parallel_inputs"}};
  for (const Stage& stage : plan.stages) {
    // Short stages are always uneven, so only a straggler that took a good part of one is marked.
    const bool skewed = stage.straggler_seconds() >= std::max(1.0, stage.seconds().value_or(0) / 2);
    table.rows.push_back(
        {stage.name, text_or_null(stage.status), time_of(stage.start_ms), time_of(stage.end_ms),
         or_null(stage.seconds()), plan.time_share(stage), or_null(stage.slot_ms),
         or_null(stage.wait_ms_avg), or_null(stage.read_ms_avg), or_null(stage.compute_ms_avg),
         or_null(stage.write_ms_avg), or_null(stage.compute_ms_max), skewed,
         or_null(stage.shuffle_bytes), or_null(stage.spilled_bytes), or_null(stage.records_read),
         or_null(stage.records_written), or_null(stage.parallel_inputs)});
  }
  return table;
}

std::string skew_evidence(const Plan& plan, const Plan& usual) {
  const Stage& stage = *std::ranges::max_element(plan.stages, {}, [&](const Stage& one) {
    const Stage* before = usual.find(one.name);
    return one.straggler_seconds() - (before != nullptr ? before->straggler_seconds() : 0);
  });
  return fmt::format(
      "The work of stage {} was uneven: its slowest worker computed for {}, and the "
      "average one for {}. More slots would not have helped.",
      stage.name, readable_duration(stage.compute_ms_max.value_or(0) / 1000.0),
      readable_duration(stage.compute_ms_avg.value_or(0) / 1000.0));
}

std::string spill_evidence(const Plan& plan, const Plan& usual) {
  const Stage& stage = *std::ranges::max_element(plan.stages, {}, &Stage::spilled_bytes);
  const auto before = usual.total(&Stage::spilled_bytes);
  const std::string usually = before > 0 ? readable_bytes(*before) : "none";
  return fmt::format("It spilled {} of shuffle data to disk, most of it in stage {}.{}",
                     readable_bytes(plan.total(&Stage::spilled_bytes).value_or(0)), stage.name,
                     before ? fmt::format(" It usually spills {}.", usually) : "");
}

}  // namespace slotwise::diagnose
