#include "store/kept_hours.h"

#include <fmt/format.h>

#include "base/text.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

bool is_in_seconds(const Sum& sum) { return sum.id == SumId::use; }

}  // namespace

WindowSet KeptHours::in(std::string_view location) const {
  WindowSet hours;
  for (const auto& [keeping, kept] : windows) {
    if (location.empty() || keeping.location == location) hours.add(kept);
  }
  return hours;
}

WindowSet KeptHours::summarized(std::string_view location) const {
  WindowSet hours;
  for (const auto& [keeping, kept] : windows) {
    if (keeping.location == location && keeping.kind == kSummary) hours.add(kept);
  }
  return hours;
}

KeptHours read_kept_hours(Connection& connection) {
  KeptHours kept;
  for (Result rows = connection.query("FROM kept_hours"); rows.next();) {
    kept.windows[{std::string(rows.text(0)), std::string(rows.text(1)), std::string(rows.text(2))}]
        .add({rows.integer(3), rows.integer(4)});
  }
  return kept;
}

const KeptHours& kept_hours(Reader& reader) {
  return reader.cached<KeptHours>("kept hours", [&] { return read_kept_hours(reader); });
}

void write_kept_hours(Connection& connection, const KeptHours& kept) {
  std::string sql = "DELETE FROM kept_hours;";
  std::string cases;
  for (const auto& [keeping, windows] : kept.windows) {
    for (const Window window : windows) {
      const std::string location = store::quoted(keeping.location);
      sql += fmt::format("INSERT INTO kept_hours VALUES ({}, {}, {}, {}, {});", location,
                         store::quoted(keeping.kind), store::quoted(keeping.label_keys),
                         window.from, window.to);
      cases +=
          fmt::format(" WHEN {} AND place = {} THEN true", seconds_in("moment", window), location);
    }
  }
  connection.execute(fmt::format("{}CREATE OR REPLACE MACRO is_kept(place, moment) AS {}", sql,
                                 cases.empty() ? "false" : "CASE" + cases + " ELSE false END"));
}

std::string facts_of(const Sum& sum) {
  std::string measures;
  for (const Measure& measure : sum.measures) {
    measures += fmt::format(", ({})::BIGINT AS {}", measure.sql, measure.name);
  }
  return fmt::format("SELECT {}, {}{} FROM {} WHERE {} AND NOT is_kept(location, {})", sum.time,
                     join(sum.keys, ", "), measures, sum.facts, sum.where,
                     is_in_seconds(sum) ? std::string(sum.time)
                                        : fmt::format("epoch_us({}) // 1000000", sum.time));
}

std::string sum_schema(const Sum& sum) {
  return fmt::format("CREATE TABLE {0} AS {1} LIMIT 0; CREATE VIEW {2} AS {1} UNION ALL FROM {0};",
                     sum.kept_table, facts_of(sum), sum.view);
}

std::string time_in(const Sum& sum, Window window) {
  return is_in_seconds(sum) ? seconds_in(sum.time, window) : times_in(sum.time, window);
}

}  // namespace slotwise::store
