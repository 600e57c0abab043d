#include "store/summary_writer.h"

#include <algorithm>

#include "base/error.h"
#include "store/demand_summaries.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

void clear(Connection& connection, std::string_view table, const std::string& location,
           const std::string& when) {
  connection.execute(fmt::format("DELETE FROM {} WHERE location = {} AND {}", table,
                                 store::quoted(location), when));
}

void strike_summaries(KeptHours& kept, const std::string& location, Window hours) {
  for (auto& [keeping, windows] : kept.windows) {
    if (keeping.location == location && keeping.kind == kSummary) {
      windows = windows.intersect(WindowSet(hours).gaps(kAllTime));
    }
  }
}

}  // namespace

SummaryWriter::SummaryWriter(Writer& writer, const Keeping& keeping, Window hours,
                             std::span<const SumId> sums)
    : demand_(writer.connection(), "demand_hours"), waits_(writer.connection(), "kept_waits") {
  Connection& connection = writer.connection();
  KeptHours kept = read_kept_hours(connection);
  if (detailed_hours(read_coverage(connection), kept, keeping.location).seconds_in(hours) > 0) {
    throw Error("jobs were stored for hours that this sync was summarizing; run it again");
  }
  for (const SumId id : sums) {
    clear(connection, sum(id).kept_table, keeping.location, time_in(sum(id), hours));
    sums_.try_emplace(id, connection, std::string(sum(id).kept_table));
  }
  if (!sums_.contains(SumId::use)) return;
  for (const std::string_view table : {"demand_hours", "kept_waits"}) {
    clear(connection, table, keeping.location, seconds_in("period", hours));
  }
  strike_summaries(kept, keeping.location, hours);
  kept.windows[keeping].add(hours);
  write_kept_hours(connection, kept);
  writer.mark_changed(hours);
}

void SummaryWriter::add_sum(SumId id, Second start, std::span<const std::string_view> keys,
                            std::span<const std::optional<int64_t>> measures) {
  Appender& table = sums_.at(id);
  table.add(id == SumId::use ? start : to_micros(start));
  for (const std::string_view key : keys) table.add(key);
  for (const std::optional<int64_t> measure : measures) table.add(measure);
  table.end_row();
}

void SummaryWriter::add_demand(const DemandHour& demand) { append_demand(demand_, demand); }

void SummaryWriter::add_wait(Second hour, std::string_view location,
                             std::string_view reservation_id, Window wait) {
  waits_.add(hour).add(location).add(reservation_id).add(wait.from).add(wait.to).end_row();
}

void SummaryWriter::finish() {
  for (auto& [id, table] : sums_) table.finish();
  demand_.finish();
  waits_.finish();
}

WindowSet detailed_hours(const Coverage& coverage, const KeptHours& kept,
                         std::string_view location) {
  WindowSet hours;
  for (const Window window : coverage.jobs(location)) hours.add(window.outer(kHour));
  return hours.intersect(kept.summarized(location).gaps(kAllTime));
}

void give_back_to_facts(Writer& writer, const std::string& location, Window hours) {
  Connection& connection = writer.connection();
  KeptHours kept = read_kept_hours(connection);
  for (const Window window : kept.summarized(location).clip(hours)) {
    for (const Sum& sum : all_sums()) {
      clear(connection, sum.kept_table, location, time_in(sum, window));
    }
    clear(connection, "kept_waits", location, seconds_in("period", window));
    writer.mark_changed(window);
  }
  strike_summaries(kept, location, hours);
  write_kept_hours(connection, kept);
}

}  // namespace slotwise::store
