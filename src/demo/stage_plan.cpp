#include "demo/stage_plan.h"

#include <fmt/ranges.h>

#include <utility>

#include "base/text.h"
#include "base/units.h"

namespace slotwise::demo {
namespace {

constexpr int64_t kBytesPerRecord = 180;
constexpr int64_t kShuffledBytesPerRecord = 64;
constexpr int64_t kRecordsPerWorker = 1'500'000;

struct StepProfile {
  std::string_view name;
  std::string_view operation;
  double records_kept;
  // Shares of a worker's time; the rest is computing.
  double reading;
  double writing;
};
constexpr std::array<StepProfile, kSteps> kProfiles{{
    {"Input", "FILTER", 0.4, 0.45, 0.12},
    {"Join+", "JOIN", 0.7, 0.08, 0.15},
    {"Aggregate+", "AGGREGATE", 0.02, 0.06, 0.05},
    {"Output", "SORT", 1, 0.05, 0.6},
}};

struct Stage {
  Step step;
  std::vector<size_t> inputs;
  std::string source;  // what it reads
  int64_t records_read = 0;
  double share = 1;  // of its phase
};

int64_t records_written(const Stage& stage) {
  return stage.records_read * kProfiles[stage.step].records_kept;
}

// An input stage for each table, side by side, and then one stage for each later step.
std::vector<Stage> lay_out(const Run& run, int64_t bytes_processed) {
  std::vector<Stage> stages;
  Stage next{kJoin};
  const auto add = [&](const Stage& stage) {
    next.inputs.push_back(stages.size());
    next.source = fmt::format("__stage{:02}_output", stages.size());
    next.records_read += records_written(stage);
    stages.push_back(stage);
  };
  double share_left = 1;
  for (const std::string& table : run.query().reads) {
    const double share = &table == &run.query().reads.back() ? share_left : share_left * 0.8;
    share_left -= share;
    add({kInput, {}, table, std::lround(bytes_processed * share / kBytesPerRecord), share});
  }
  for (const Step step : {kJoin, kAggregate, kOutput}) {
    next.step = step;
    add(std::exchange(next, {}));
  }
  std::erase_if(stages, [&](const Stage& stage) { return run.phases[stage.step].window.empty(); });
  return stages;
}

// The mean worker's and the slowest worker's milliseconds.
struct WorkerTime {
  std::string_view activity;
  double mean_ms;
  double most_ms;
};

std::array<WorkerTime, 4> worker_times(const Run& run, const Stage& stage, int64_t workers) {
  const Phase& phase = run.phases[stage.step];
  const StepProfile& profile = kProfiles[stage.step];
  const bool spills = stage.step == kJoin && run.task().trouble == Trouble::spill;
  const double busy_ms = phase.done_ms * stage.share / workers;
  const double reading = busy_ms * profile.reading;
  const double writing = busy_ms * (spills ? 0.7 : profile.writing);
  const double computing = busy_ms - reading - writing;
  const double waiting = 20 + phase.starved_seconds * 300.0;
  return {{{"wait", waiting, waiting * 1.9},
           {"read", reading, reading * 1.5},
           {"compute", computing, computing * 1.6 + phase.straggler_ms / 2.0},
           {"write", writing, writing * 1.4}}};
}

std::string stage_json(const Run& run, const Stage& stage, size_t id, Window job_ms) {
  const Phase& phase = run.phases[stage.step];
  const StepProfile& profile = kProfiles[stage.step];
  // The smaller of two tables is read sooner.
  const double length = stage.share > 0.5 ? 1 : 2 * stage.share;
  const int64_t start_ms = std::clamp(phase.window.from * 1000, job_ms.from, job_ms.to);
  const int64_t end_ms = std::clamp<int64_t>(start_ms + phase.window.seconds() * 1000 * length,
                                             start_ms, std::min(job_ms.to, phase.window.to * 1000));
  const int64_t workers = 1 + stage.records_read / kRecordsPerWorker;
  const bool complete = phase.done_ms == phase.work_ms;
  const bool spills = stage.step == kJoin && run.task().trouble == Trouble::spill;
  const int64_t shuffled = records_written(stage) * kShuffledBytesPerRecord;

  std::string json =
      fmt::format(R"({{"name":"S{:02}: {}","id":{},"start_ms":{},"end_ms":{},"input_stages":[{}],)",
                  id, profile.name, id, start_ms, end_ms, fmt::join(stage.inputs, ","));
  for (const WorkerTime& time : worker_times(run, stage, workers)) {
    json += fmt::format(R"("{0}_ms_avg":{1},"{0}_ms_max":{2},)", time.activity,
                        std::lround(time.mean_ms), std::lround(time.most_ms));
  }
  json += fmt::format(
      R"("shuffle_output_bytes":{},"shuffle_output_bytes_spilled":{},"records_read":{},)"
      R"("records_written":{},"parallel_inputs":{},"completed_parallel_inputs":{},"status":"{}",)"
      R"("slot_ms":{},"steps":[{{"kind":"READ","substeps":["FROM {}"]}},)"
      R"({{"kind":"{}","substeps":[]}},{{"kind":"WRITE","substeps":["TO __stage{:02}_output"]}}]}})",
      shuffled, spills ? shuffled * 4 / 5 : 0, stage.records_read, records_written(stage), workers,
      workers * phase.done_ms / phase.work_ms, complete ? "COMPLETE" : "CANCELLED",
      std::lround(phase.done_ms * stage.share), stage.source, profile.operation, id);
  return json;
}

// Empty if Google would have nothing to remark on.
std::string insight_json(const Run& run, const Stage& stage, size_t id) {
  const Phase& phase = run.phases[stage.step];
  const bool starved = phase.starved_seconds > std::max<Second>(10, phase.window.seconds() / 2);
  const Trouble trouble = stage.step == kJoin ? run.task().trouble : Trouble::none;
  if (!starved && trouble == Trouble::none) return {};
  return fmt::format(
      R"({{"stage_id":{},"slot_contention":{},"insufficient_shuffle_quota":{}{}}})", id, starved,
      trouble == Trouble::spill,
      trouble == Trouble::skew ? R"(,"partition_skew":{"skew_sources":[{"stage_id":0}]})" : "");
}

}  // namespace

StagePlan stage_plan(const Run& run, int64_t bytes_processed, Micros start, Micros end) {
  std::vector<std::string> stages;
  std::vector<std::string> insights;
  for (const Stage& stage : lay_out(run, bytes_processed)) {
    const size_t id = stages.size();
    stages.push_back(stage_json(run, stage, id, {start / kMicrosPerMs, end / kMicrosPerMs}));
    std::string insight = insight_json(run, stage, id);
    if (!insight.empty()) insights.push_back(std::move(insight));
  }
  StagePlan plan{fmt::format("[{}]", join(stages, ","))};
  if (!insights.empty()) {
    plan.performance_insights =
        fmt::format(R"({{"stage_performance_standalone_insights":[{}]}})", join(insights, ","));
  }
  return plan;
}

}  // namespace slotwise::demo
