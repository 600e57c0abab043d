#include "app/cost_of_queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "analysis/summarized.h"
#include "analysis/use.h"
#include "cost/shares.h"
#include "diagnose/diagnose.h"
#include "diagnose/query_name.h"
#include "model/job.h"
#include "model/reservation_id.h"
#include "store/sql.h"

namespace slotwise::app {
namespace {

// Less than this share of the cost of capacity is not worth anyone's attention.
constexpr double kNotableWaste = 0.02;

// Puts a column after another, with each row's value looked up by its text in `key`.
void insert_column(Table& table, std::string_view after, std::string name, std::string_view key,
                   const std::map<std::string, Value>& values) {
  const size_t key_index = *table.find_column(key);
  const size_t index = *table.find_column(after) + 1;
  table.columns.insert(table.columns.begin() + index, std::move(name));
  for (Row& row : table.rows) {
    const auto found = values.find(to_text(row[key_index]));
    row.insert(row.begin() + index, found == values.end() ? Value() : found->second);
  }
}

// The rows past `top` become one, which has only the columns that add up.
void keep_top_queries(Table& table, size_t top) {
  if (table.rows.size() <= top) return;
  Row other(table.columns.size());
  other[*table.find_column("query_hash")] = std::string(analysis::kOther);
  for (const std::string_view name : {"runs", "slot_hours", "share", "cost"}) {
    if (!table.find_column(name)) continue;
    const size_t column = *table.find_column(name);
    std::optional<double> sum = 0;
    for (const Row& row : std::span(table.rows).subspan(top)) {
      const std::optional<double> part = to_number(row[column]);
      sum = sum && part ? std::optional(*sum + *part) : std::nullopt;
    }
    other[column] = or_null(sum);
  }
  table.rows.resize(top);
  table.rows.push_back(std::move(other));
}

std::pair<std::string_view, std::string_view> what_and_remedy(std::string_view cause) {
  if (cause == cost::kIdleCommitment) {
    return {"idle committed slots", "They are paid for until the commitment ends."};
  }
  if (cause == cost::kIdleBaseline) return {"idle baseline", "A lower baseline would save it."};
  if (cause == cost::kRounding)
    return {"rounding up to 50 slots", "A small baseline may cost less."};
  return {"the autoscaler's one-minute hold", "Fluid scaling would remove it."};
}

}  // namespace

Answer queries_with_cost(store::Reader& reader, const Request& request) {
  const analysis::Selection selection = cost::until_now(analysis::Selection(reader, request));
  const cost::Prices prices(request.config);
  std::future<cost::Sharing::Shares> sharing;
  const bool has_summaries = !summarized(selection).empty();
  const bool wants_cost = !request.options.flag("without-cost");
  if (wants_cost && !has_summaries) {
    sharing = std::async(std::launch::async, [&] {
      return cost::Sharing(selection, prices).by({selection.dimension("query")});
    });
  }
  Answer answer = diagnose::queries(reader, request);
  std::map<std::string, Value> costs;
  if (has_summaries) {
    answer.notes.emplace_back(
        "Summaries do not tell queries apart. These figures are of the stored runs alone, which "
        "lean to the heaviest, and shares and costs are unknown.");
  } else if (wants_cost && !answer.table.rows.empty()) {
    const cost::Sharing::Shares shares = sharing.get();
    for (const cost::Share& share : shares.groups) {
      if (share.is_known()) costs[share.key[0]] = share.cost.total().value();
    }
    answer.notes.push_back(fmt::format(
        "A query's cost is {}its share in the chargeback, waste included; `report chargeback` has "
        "the notes on it.",
        shares.summary.at_least ? "at least " : ""));
  }
  if (wants_cost) insert_column(answer.table, "slot_hours", "cost", "query_hash", costs);
  if (const auto top = request.options.count("top")) keep_top_queries(answer.table, *top);
  return answer;
}

void name_queries(const analysis::Selection& selection, Table& table,
                  std::string_view hash_column) {
  // A longer list costs more to parse than it saves.
  constexpr size_t kMostListed = 500;
  const auto column = table.find_column(hash_column);
  if (!column) return;
  std::vector<std::string> hashes;
  hashes.reserve(table.rows.size());
  for (const Row& row : table.rows) hashes.push_back(to_text(row[*column]));
  const Window created{selection.window.from - kJobLookback, selection.window.to};
  store::Result rows = selection.reader().query(store::sql_file(
      "cost/query_names",
      {{"created", store::times_in("creation_time", created)},
       {"hashes", hashes.size() <= kMostListed ? store::is_in("query_hash", hashes) : "true"}}));
  std::map<std::string, Value> names;
  while (rows.next()) {
    names[std::string(rows.text(0))] =
        text_or_null(diagnose::query_name(rows.text(1), rows.text(2), rows.text(3)));
  }
  insert_column(table, hash_column, "query_name", hash_column, names);
}

std::vector<diagnose::Finding> find_waste(const analysis::Selection& selection) {
  const analysis::Selection passed = cost::until_now(selection);
  const cost::Prices prices(selection.request().config);
  cost::Ledger ledger =
      cost::read_waste(passed, prices, analysis::Buckets::whole(passed.window)).ledger;
  cost::keep_selected(passed, ledger);
  const auto wasted = [](const auto& entry) {
    return cost::is_waste(entry.first.item) ? entry.second.cost.known : 0;
  };
  const auto largest = std::ranges::max_element(ledger.lines, {}, wasted);
  if (largest == ledger.lines.end()) return {};
  const double share = cost::share_of(wasted(*largest), ledger.total().known);
  if (share < kNotableWaste) return {};

  const cost::Line& line = largest->first;
  const bool has_reservation = line.reservation_id != cost::kUnassigned;
  const auto [what, remedy] = what_and_remedy(line.item);
  return {{
      .kind = "waste",
      .title =
          fmt::format("{} went on {} in {}", prices.readable(wasted(*largest)), what,
                      has_reservation ? reservation_name(line.reservation_id) : line.pool.location),
      .evidence = fmt::format("The largest waste: {:.0f}% of the cost of capacity. {}", share * 100,
                              remedy),
      .page = "cost",
      .reservation_id = has_reservation ? line.reservation_id : "",
  }};
}

}  // namespace slotwise::app
