#include "bigquery/sync_tally.h"

#include "base/text.h"
#include "bigquery/ledger.h"
#include "store/sql.h"

namespace slotwise::bigquery {

Answer describe(const SyncTally& tally, store::Reader& reader, const Settings& settings,
                Second until) {
  Answer answer{{{"view", "location", "added", "updated", "known"}}};
  for (const auto& [key, counts] : tally.counts) {
    answer.table.rows.push_back({std::string(view(key.first).name), key.second, counts.added,
                                 counts.updated, counts.known});
  }
  for (const auto& [location, rows] : tally.summary_rows) {
    answer.table.rows.push_back({"summary", location, rows, int64_t{0}, int64_t{0}});
  }

  std::map<std::string, std::pair<std::vector<std::string>, std::string>> unread;
  std::vector<std::string> optionless;
  for (const auto& [address, why] : tally.denied) {
    const std::string where = fmt::format("{} in {}", address.project, address.location);
    if (address.name == kProjectOptions) {
      optionless.push_back(where);
      continue;
    }
    unread[where].first.emplace_back(address.name);
    unread[where].second = why;
  }
  for (const auto& [where, failure] : unread) {
    answer.exit_code = 1;
    answer.notes.push_back(
        fmt::format("Totals are partial: {} of {} could not be read. `slotwise doctor` names what "
                    "is missing. {}",
                    name_some(failure.first, 3), where, failure.second));
  }
  if (!optionless.empty()) {
    answer.notes.push_back(fmt::format(
        "The project options of {} could not be read, so fluid scaling and reservation fairness "
        "are unknown there.",
        name_some(optionless)));
  }
  if (tally.put_off) answer.notes.emplace_back("The month's budget ran out before all was read.");
  if (settings.from > 0 && settings.from < until - kRetention - kDay) {
    answer.notes.emplace_back("BigQuery keeps 180 days, so nothing earlier was read.");
  }
  for (const std::string& location : settings.locations) {
    if (!tally.denied.contains(job_view(settings, location)) &&
        reader.integer("SELECT 1 FROM job_facts WHERE location = " + store::quoted(location) +
                       " AND NOT starts_with(job_id, " + store::quoted(kOwnJobPrefix) +
                       ") LIMIT 1") == 0) {
      answer.notes.push_back(fmt::format(
          "No jobs were found in {}. BigQuery gives no error for a location that you do not use.",
          location));
    }
  }
  const Usage billed = total(tally.billed);
  answer.notes.push_back(fmt::format("BigQuery billed {} for this sync, in {}.",
                                     readable_bytes(billed.bytes_billed),
                                     counted(billed.queries, "job")));
  return answer;
}

}  // namespace slotwise::bigquery
