#include "store/capacity_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "store/reservation_runs.h"
#include "store/rollups.h"
#include "store/schema.h"
#include "store/sql.h"
#include "store/stored_jobs.h"

namespace slotwise::store {
namespace {

constexpr int64_t kMostStagedRows = 200'000;

std::string staging_table(const View& view) { return fmt::format("staged_{}", view.table); }

// `pattern` for each column, which it calls {0}.
std::string for_each(const std::vector<std::string>& columns, std::string_view pattern,
                     std::string_view separator) {
  std::vector<std::string> parts;
  parts.reserve(columns.size());
  for (const std::string& column : columns) {
    parts.push_back(fmt::format(fmt::runtime(pattern), column));
  }
  return join(parts, separator);
}

}  // namespace

CapacityWriter::CapacityWriter(Connection& connection, Micros now, WriteSummary& summary)
    : connection_(connection), now_(now), summary_(summary) {}

CapacityWriter::Staged& CapacityWriter::staged(const View& view) {
  Staged& rows = staged_[view.id];
  if (!rows.appender) {
    connection_.execute(
        fmt::format("CREATE OR REPLACE TEMP TABLE {} AS SELECT location, {} FROM {} LIMIT 0",
                    staging_table(view), column_list(view), view.table));
    rows.appender = std::make_unique<Appender>(connection_, staging_table(view));
  }
  return rows;
}

void CapacityWriter::stage(const View& view, std::string_view location, const Row& row) {
  staged(view).appender->add(location).add_values(row).end_row();
}

bool CapacityWriter::add_if_new_minute(std::string_view location, const Row& row, Second time) {
  if (!new_minutes_) new_minutes_.emplace(connection_);
  if (!new_minutes_->try_add(location, row, time)) return false;
  ++summary_[ViewId::reservations_timeline].added;
  if (!changed_days_.contains(time)) changed_days_.add(Window{time, time + 1}.outer(kDay));
  return true;
}

void CapacityWriter::add_row(ViewId id, std::string_view location, const Row& row) {
  const View& target = view(id);
  if (target.is_snapshot()) {
    stage(target, location, row);
    add_snapshot(id, location, to_text(row[target.index("project_id")]));
    return;
  }
  const Second time = to_second(std::get<Time>(row[target.index(target.time_field)]).micros);
  if (id == ViewId::reservations_timeline && add_if_new_minute(location, row, time)) return;
  stage(target, location, row);
  Staged& rows = staged(target);
  widen(rows.window, {time, time + 1});
  if (++rows.rows == kMostStagedRows) merge_history(target, rows);
}

void CapacityWriter::pause() {
  if (new_minutes_) new_minutes_->wait();
}

void CapacityWriter::add_snapshot(ViewId id, std::string_view location,
                                  std::string_view admin_project) {
  staged(view(id));
  snapshots_.insert({id, std::string(location), "", std::string(admin_project)});
}

void CapacityWriter::merge_history(const View& view, Staged& staged) {
  pause();
  staged.appender->finish();
  std::vector<std::string> keys{"location", "project_id", std::string(view.object_field),
                                std::string(view.time_field)};
  if (view.find("action")) keys.emplace_back("action");
  std::vector<std::string> values;
  for (const Field& field : view.fields) {
    if (!std::ranges::contains(keys, field.column())) values.push_back(field.column());
  }
  const std::string in_window = times_in(view.time_field, staged.window);
  connection_.execute(sql_file(
      "store/merge_history",
      {{"table", std::string(view.table)},
       {"staged", staging_table(view)},
       {"window", in_window},
       {"time", std::string(view.time_field)},
       {"keys", join(keys, ", ")},
       {"new_keys", for_each(keys, "new.{0}", ", ")},
       {"same_key", for_each(keys, "new.{0} IS NOT DISTINCT FROM old.{0}", " AND ")},
       {"latest", for_each(values, "arg_max({0}, rowid) AS {0}", ", ")},
       {"merged", for_each(values, "coalesce(new.{0}, old.{0}) AS {0}", ", ")},
       {"differs",
        for_each(values, "coalesce(new.{0}, old.{0}) IS DISTINCT FROM old.{0}", " OR ")}}));

  Result changed = connection_.query("SELECT count(*), count(old_row) FROM changed_rows");
  changed.next();
  RowCounts& counts = summary_[view.id];
  counts.added += changed.integer(0) - changed.integer(1);
  counts.updated += changed.integer(1);
  counts.known += staged.rows - changed.integer(0);
  if (view.id == ViewId::reservations_timeline && changed.integer(0) > 0) {
    changed_days_.add(staged.window.outer(kDay));
  }
  staged = {};
}

void CapacityWriter::merge_snapshot(const Source& snapshot) {
  const View& target = view(snapshot.view);
  const Substitutions names{
      {"table", std::string(target.table)},
      {"staged", staging_table(target)},
      {"view", quoted(target.name)},
      {"object", std::string(target.object_field)},
      {"location", store::quoted(snapshot.location)},
      {"project", store::quoted(snapshot.project_id)},
      {"now", literal(Time{now_})},
  };
  Result outcome = connection_.query(sql_file("store/compare_snapshot", names));
  outcome.next();
  const int64_t added = outcome.integer(0);
  const int64_t updated = outcome.integer(1);
  RowCounts& counts = summary_[snapshot.view];
  counts.added += added;
  counts.updated += updated;
  counts.known += outcome.integer(2);
  // The same snapshot again keeps its first date, or an old file would overrule newer changes.
  const bool is_repeat = added + updated == 0 && outcome.integer(3) != 0;
  if (!is_repeat) connection_.execute(sql_file("store/add_snapshot", names));
}

void CapacityWriter::finish() {
  pause();
  for (auto& [id, rows] : staged_) {
    if (!rows.appender) continue;
    view(id).is_snapshot() ? rows.appender->finish() : merge_history(view(id), rows);
  }
  for (const Source& snapshot : snapshots_) merge_snapshot(snapshot);
  for (const Window days : rebuild_pieces(changed_days_, kDay)) {
    rebuild_reservation_runs(connection_, days);
  }
}

}  // namespace slotwise::store
