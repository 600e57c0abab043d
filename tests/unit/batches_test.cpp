#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <random>

#include "base/temporary_directory.h"
#include "store/use_rollups.h"
#include "store/writer.h"

namespace slotwise::store {
namespace {

constexpr Second kStart = 20'000 * kDay;
constexpr Second kEnd = kStart + 12 * kDay;

// Jobs, scripts and timeline rows, each a call on a Writer, in random order.
class Sightings {
 public:
  explicit Sightings(unsigned seed) : random_(seed) {
    for (int number = 0; number < 18; ++number) {
      Job job = job_at(kStart + pick(3) * 4 * kDay + pick(kDay));
      if (pick(2) == 0) job.labels = R"({"team":"a"})";
      const int64_t children = pick(2) * pick(3);
      if (children > 0) job.statement_type = pick(2) == 0 ? "SCRIPT" : "";
      add(job, children == 0);
      for (int64_t index = 0; index < children; ++index) {
        Job child = job_at(to_second(*job.creation_time) + pick(3 * kHour));
        child.parent_job_id = job.job_id;
        add(child, true);
      }
    }
    std::ranges::shuffle(calls_, random_);
  }

  void write(Store& store, size_t batch_bytes, size_t skipped = 0) const {
    Writer writer(store, to_micros(kEnd), [](auto, auto) {}, batch_bytes);
    for (size_t index = skipped; index < calls_.size(); ++index) calls_[index](writer);
    writer.commit();
  }
  size_t size() const { return calls_.size(); }
  int64_t slot_ms() const { return slot_ms_; }

 private:
  int64_t pick(int64_t count) { return static_cast<int64_t>(random_() % count); }

  Job job_at(Second created) {
    return {.location = "US",
            .project_id = "shop",
            .job_id = ids_.emplace_back(fmt::format("job{}", ids_.size())),
            .user_email = pick(2) == 0 ? "kim" : "lee",
            .statement_type = "SELECT",
            .state = "DONE",
            .reservation_id = pick(3) == 0 ? "" : "admin:US.etl",
            .error_reason = pick(3) == 0 ? "stopped" : "",
            .creation_time = to_micros(created),
            .start_time = to_micros(created),
            .end_time = to_micros(created + 1 + pick(2 * kHour)),
            .total_slot_ms = 0};
  }

  void add(Job job, bool counts) {
    Job described{.location = job.location,
                  .project_id = job.project_id,
                  .job_id = job.job_id,
                  .listed = false};
    if (pick(2) == 0) described.creation_time = job.creation_time;
    const bool has_timeline = pick(4) > 0;
    for (Second second = to_second(*job.start_time); second < to_second(*job.end_time);
         second += 1 + pick(kHour)) {
      const JobSecond used{second, 1 + pick(90'000), JobState::running};
      *job.total_slot_ms += used.slot_ms;
      for (int64_t copies = has_timeline ? 1 + pick(2) : 0; copies > 0; --copies) {
        calls_.emplace_back([=](Writer& writer) {
          if (writer.add_seconds({job.location, job.project_id, job.job_id}, job.reservation_id,
                                 {&used, 1})) {
            writer.add_job(described);
          }
        });
      }
    }
    calls_.emplace_back([=](Writer& writer) { writer.add_job(job); });
    slot_ms_ += counts ? *job.total_slot_ms : 0;
  }

  std::mt19937 random_;
  std::deque<std::string> ids_;
  std::vector<std::function<void(Writer&)>> calls_;
  int64_t slot_ms_ = 0;
};

struct ScratchStore {
  TemporaryDirectory directory{"slotwise-test-"};
  std::unique_ptr<Store> store = Store::try_open(directory.path(), Access::write);

  std::string text_of(const std::string& table) const {
    return to_text(Reader(*store).value(fmt::format(
        "SELECT string_agg(found::VARCHAR, chr(10) ORDER BY found::VARCHAR) FROM {} AS found",
        table)));
  }
};

std::vector<std::string> job_tables() {
  std::vector<std::string> tables{"job_rows", "later_use", "demand_hours", "peak_hours",
                                  "demand_days"};
  for (const UseRollup& rollup : use_rollups()) tables.push_back(rollup.table);
  return tables;
}

TEST(Batches, RollupsMadeOnTheWayEqualThoseRebuiltAfterwards) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const ScratchStore scratch;
    Sightings(seed).write(*scratch.store, seed % 2 == 0 ? Writer::kBatchBytes : 20'000);
    std::map<std::string, std::string> before;
    for (const std::string& table : job_tables()) before[table] = scratch.text_of(table);

    Writer writer(*scratch.store, to_micros(kEnd), [](auto, auto) {});
    writer.mark_changed({kStart, kEnd});
    writer.commit();
    for (const auto& [table, text] : before) {
      EXPECT_EQ(scratch.text_of(table), text) << table << ", seed " << seed;
    }
  }
}

TEST(Batches, AChildFindsAScriptThatBeganManyDaysBefore) {
  const ScratchStore scratch;
  Writer writer(*scratch.store, to_micros(kEnd), [](auto, auto) {}, 1);
  const auto add = [&](std::string_view id, std::string_view parent, Second from, Second to) {
    writer.add_job({.location = "US",
                    .job_id = id,
                    .parent_job_id = parent,
                    .creation_time = to_micros(kStart + from),
                    .end_time = to_micros(kStart + to),
                    .total_slot_ms = 1000});
  };
  add("script", "", 0, 9 * kDay);
  add("other", "", 4 * kDay, 4 * kDay + 1);
  add("child", "script", 8 * kDay, 8 * kDay + 1);
  writer.commit();
  EXPECT_EQ(Reader(*scratch.store).integer("SELECT sum(slot_ms) FROM use_by_user"), 2000);
}

TEST(Batches, TheirSizeChangesNothingInTheStore) {
  for (unsigned seed = 1; seed <= 8; ++seed) {
    const Sightings sightings(seed);
    const ScratchStore whole;
    sightings.write(*whole.store, Writer::kBatchBytes);
    const ScratchStore parted;
    if (seed % 2 == 0) sightings.write(*parted.store, Writer::kBatchBytes, sightings.size() / 2);
    sightings.write(*parted.store, size_t{100} * seed * seed * seed);

    for (const std::string& table : job_tables()) {
      EXPECT_EQ(parted.text_of(table), whole.text_of(table)) << table << ", seed " << seed;
    }
    for (const char* table : {"demand_hours", "use_by_user"}) {
      EXPECT_EQ(Reader(*parted.store).integer(fmt::format("SELECT sum(slot_ms) FROM {}", table)),
                sightings.slot_ms())
          << table << ", seed " << seed;
    }
  }
}

}  // namespace
}  // namespace slotwise::store
