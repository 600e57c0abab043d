#include "base/text.h"
#include "bigquery/sync.h"

namespace slotwise::bigquery {
namespace {

constexpr int64_t kLeastBytesBilled = 10 << 20;  // for each view that a query names

struct Estimate {
  Query query;
  int64_t bytes = 0;
};

Estimate estimate(Client& client, const Read& read, const Settings& settings) {
  Query query = query_of(read, settings, client.columns(read.address));
  const int64_t least = kLeastBytesBilled * (query.sql.contains("JOBS_TIMELINE") ? 2 : 1);
  const int64_t bytes = std::max(client.estimated_bytes(query), least);
  return {std::move(query), bytes};
}

}  // namespace

Answer dry_run(store::Reader& reader, const Settings& settings, const Request& request) {
  const SyncPlan plan =
      plan_reads(reader, Ledger(reader), settings, sync_end(request), Occasion::requested);
  Client client(settings);
  Answer answer{{{"view", "project_id", "location", "estimated_bytes", "estimated_cost", "sql"}}};
  UsageByLocation usage;
  std::set<ViewAddress> denied;
  for (const Read& read : plan.reads) {
    const ViewAddress& address = read.address;
    if (denied.contains(address)) continue;
    auto asked = std::async(std::launch::async, [&] { return estimate(client, read, settings); });
    try {
      const auto [query, bytes] =
          client.api().await(asked, request.progress, "Estimating",
                             static_cast<double>(answer.table.rows.size()) / plan.reads.size());
      usage[address.location] += {1, bytes};
      answer.table.rows.push_back(
          {std::string(address.name), address.project, address.location, bytes,
           or_null(cost_of({{address.location, {1, bytes}}}, settings)), query.sql});
    } catch (const Refusal& refusal) {
      if (!refusal.is_lack_of_access()) throw;
      denied.insert(address);
      answer.notes.push_back(fmt::format("{} is left out. {}", address.path(), refusal.what()));
      if (read.kind != ReadKind::options) answer.exit_code = 1;
    }
  }
  answer.sections.push_back(
      {"summary", Record{{"queries", total(usage).queries},
                         {"estimated_bytes", total(usage).bytes_billed},
                         {"estimated_cost", or_null(cost_of(usage, settings))}}});
  return answer;
}

}  // namespace slotwise::bigquery
