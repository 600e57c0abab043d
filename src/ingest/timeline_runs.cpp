#include "ingest/timeline_runs.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>

#include "base/text.h"
#include "ingest/input_limits.h"
#include "store/functions.h"
#include "store/job_seconds.h"
#include "store/sql.h"

namespace slotwise::ingest {
namespace {

// Shorter files keep their rows, because a count of exactly 100 is a warning sign.
constexpr double kFewestRows = 200;

enum Argument : uint8_t { kJobHash, kStart, kSlotMs, kRunnableUnits, kState };

// Null where only the row's own reader can say what it means, or what is wrong with it.
std::optional<JobSecond> plain_second(std::span<const store::Column> arguments, size_t row) {
  if (arguments[kStart].is_null(row) || arguments[kSlotMs].is_null(row) ||
      arguments[kState].is_null(row)) {
    return std::nullopt;
  }
  JobSecond second{to_second(arguments[kStart].integer(row)), arguments[kSlotMs].integer(row),
                   static_cast<JobState>(arguments[kState].integer(row))};
  if (!arguments[kRunnableUnits].is_null(row))
    second.runnable_units = arguments[kRunnableUnits].integer(row);
  const bool is_plain = kAcceptedTimes.contains(second.second) && second.slot_ms >= 0 &&
                        second.slot_ms <= kMostSlotMsInSecond &&
                        second.runnable_units.value_or(0) >= 0;
  return is_plain ? std::optional(second) : std::nullopt;
}

struct Run {
  size_t row = 0;  // the first in the most advanced state, which knows most of the job
  JobState state = JobState::unknown;
  store::JobSecondsPacker seconds;
};

[[gnu::flatten]] void gather(std::span<const store::Column> arguments, size_t rows,
                             const store::GiveBlob& give) {
  thread_local std::vector<Run> kept_runs;
  std::vector<Run>& runs = kept_runs;
  if (runs.size() < rows) runs.resize(rows);
  ankerl::unordered_dense::map<uint64_t, size_t> run_of(256);
  Run* run = nullptr;
  uint64_t last_key = 0;
  for (size_t row = 0; row < rows; ++row) {
    const auto second = plain_second(arguments, row);
    if (!second) {
      give(row, "");
      continue;
    }
    // A run stays within a day, so that a check of one second's distance from the job holds for
    // all.
    const uint64_t key =
        static_cast<uint64_t>(arguments[kJobHash].integer(row)) + second->second / kDay;
    if (run == nullptr || key != last_key) {
      const auto [place, added] = run_of.try_emplace(key, run_of.size());
      run = &runs[place->second];
      last_key = key;
      if (added) {
        run->row = row;
        run->state = second->state;
        run->seconds.restart();
      }
    }
    if (second->state > run->state) {
      run->row = row;
      run->state = second->state;
    }
    run->seconds.add(*second);
  }
  for (const Run& done : std::span(runs).first(run_of.size())) give(done.row, done.seconds.bytes());
}

}  // namespace

void register_timeline_runs(const store::Database& database) {
  store::Connection connection(database);
  store::register_text_hash(connection);
  store::register_chunk_function(connection, "gather_seconds", gather);
}

std::optional<std::string> timeline_runs_sql(const FileQuery& query,
                                             const SelectedColumns& selected,
                                             const std::string& columns) {
  const auto find = [&](std::string_view path) {
    const auto found = selected.find(column_id(path));
    return found == selected.end() ? nullptr : found->second;
  };
  const auto* start = find("period_start");
  const auto* slot_ms = find("period_slot_ms");
  const auto* runnable_units = find("period_estimated_runnable_units");
  const auto* state = find("state");
  const auto is_integer = [](const FileQuery::Column* column) {
    return column->type == "BIGINT" || column->type == "INTEGER";
  };
  const auto takes_our_name = [](const FileQuery::Column& column) {
    return to_lower(column.name) == "file_row_number" || to_lower(column.name) == "packed_seconds";
  };
  if (query.expected_rows < kFewestRows || find("job_id") == nullptr || start == nullptr ||
      !start->type.starts_with("TIMESTAMP") || start->type.ends_with(']') || slot_ms == nullptr ||
      !is_integer(slot_ms) || (runnable_units != nullptr && !is_integer(runnable_units)) ||
      (state != nullptr && state->type != "VARCHAR") ||
      std::ranges::any_of(query.columns, takes_our_name)) {
    return std::nullopt;
  }

  std::vector<std::string> names;
  for (const std::string_view path :
       {"job_id", "project_id", "reservation_id", "location", "ddl"}) {
    if (const auto* column = find(path))
      names.push_back(fmt::format("text_hash({}::VARCHAR)", column->sql));
  }
  return store::sql_file(
      "ingest/timeline_runs",
      {{"columns", columns},
       {"file", query.from},
       {"job", join(names, ", ")},
       {"start", start->sql},
       {"slot_ms", slot_ms->sql},
       {"runnable_units", runnable_units != nullptr ? runnable_units->sql : "NULL::BIGINT"},
       {"state", state != nullptr
                     ? fmt::format("list_position(['PENDING', 'RUNNING', 'DONE'], {})", state->sql)
                     : "0"}});
}

}  // namespace slotwise::ingest
