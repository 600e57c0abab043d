#include "store/prune.h"

#include <fmt/format.h>

#include "base/text.h"
#include "store/kept_hours.h"
#include "store/rollups.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

void keep_sums(Connection& connection, const std::string& location, Window hours) {
  for (const Sum& sum : all_sums()) {
    std::string totals;
    for (const Measure& measure : sum.measures) totals += fmt::format(", sum({})", measure.name);
    const std::string start =
        sum.id == SumId::use
            ? std::string(sum.time)
            : fmt::format("time_bucket(INTERVAL {} SECOND, {})", sum.grain, sum.time);
    connection.execute(
        fmt::format("INSERT INTO {} SELECT {}, {}{} FROM ({}) WHERE location = {} AND {} GROUP BY "
                    "ALL ORDER BY 1",
                    sum.kept_table, start, join(sum.keys, ", "), totals, facts_of(sum),
                    store::quoted(location), time_in(sum, hours)));
  }
}

int64_t drop_jobs(Connection& connection, const std::string& location, Window hours) {
  connection.execute(sql_file("store/drop_jobs", {{"location", store::quoted(location)},
                                                  {"created", times_in("creation_time", hours)},
                                                  {"periods", seconds_in("period", hours)},
                                                  {"from", std::to_string(hours.from)},
                                                  {"to", std::to_string(hours.to)}}));
  return connection.integer("SELECT count(*) FROM dropped_jobs");
}

}  // namespace

Pruned prune_jobs(Writer& writer, Second cutoff, const Progress& progress) {
  Connection& connection = writer.connection();
  const Coverage coverage = read_coverage(connection);
  KeptHours kept = read_kept_hours(connection);
  const Window before{0, floor_to(cutoff, kHour)};
  Pruned pruned;
  for (const std::string& location : coverage.job_locations()) {
    for (const Window covered : coverage.jobs(location).clip(before)) {
      for (const Window open : kept.in(location).gaps(covered.inner(kHour))) {
        for (const Window hours : rebuild_pieces(WindowSet(open), kHour)) {
          progress("Keeping totals", std::nullopt);
          keep_sums(connection, location, hours);
        }
        kept.windows[{location, std::string(kSealed), ""}].add(open);
        pruned.hours += open.seconds() / kHour;
      }
    }
    for (const Window hours : kept.in(location).clip(before)) {
      progress("Dropping jobs", std::nullopt);
      pruned.jobs += drop_jobs(connection, location, hours);
    }
  }
  write_kept_hours(connection, kept);
  return pruned;
}

}  // namespace slotwise::store
