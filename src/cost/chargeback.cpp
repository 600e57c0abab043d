#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "cost/reports.h"
#include "cost/shares.h"

namespace slotwise::cost {
namespace {

constexpr std::string_view kWasteRow = "(waste)";
constexpr std::string_view kInvoiceRow = "(invoice difference)";
constexpr double kLargestInvoice = 1e12;

Value from_cents(int64_t cents) { return static_cast<double>(cents) / 100; }

std::vector<analysis::Dimension> chosen_dimensions(const analysis::Selection& selection) {
  std::vector<analysis::Dimension> dimensions = selection.by();
  if (dimensions.empty()) {
    const bool has_teams = selection.request().config.has("teams");
    dimensions.push_back(selection.dimension(has_teams ? "team" : "project"));
  }
  return dimensions;
}

std::optional<double> invoice_total(const analysis::Selection& selection) {
  const std::optional<double> total = selection.request().options.number("invoice-total");
  if (!total) return total;
  if (!(*total >= 0 && *total <= kLargestInvoice)) {
    throw UsageError("--invoice-total: {} is not the amount of an invoice", *total);
  }
  if (selection.filters_jobs()) {
    throw UsageError(
        "--invoice-total compares the whole bill with the invoice, so it cannot go with a filter "
        "on projects, users, teams, labels, queries or job types");
  }
  return total;
}

// The groups, then the rows that belong to none.
std::vector<Share> all_rows(const Sharing::Shares& shares, size_t dimensions,
                            const Options& options) {
  std::vector<Share> rows = shares.groups;
  CostParts waste;
  if (options.flag("separate-waste")) {
    for (Share& row : rows) waste.waste += std::exchange(row.cost.waste, {});
    sort_by_cost(rows);
  }
  if (const auto top = options.count("top")) keep_first(rows, *top);
  for (const auto& [name, cost] : {std::pair{kWasteRow, waste}, std::pair{kIdle, shares.idle}}) {
    if (without_noise(cost.total().known) == 0 && !cost.total().unpriced) continue;
    rows.push_back({std::vector(dimensions, std::string(name)), cost});
  }
  return rows;
}

std::array<Money, 4> parts_of(const CostParts& cost) {
  return {cost.use, cost.waste, cost.unmeasured, cost.on_demand};
}

// In cents that add up to those of the row.
std::vector<int64_t> parts_in_cents(const CostParts& cost, int64_t cents) {
  std::vector<double> amounts;
  for (const Money part : parts_of(cost)) amounts.push_back(std::max(0.0, part.known));
  return apportion_cents(amounts, cents);
}

Row part_cells(const Share& share, int64_t cents) {
  Row row;
  const bool is_unrecorded = share.unrecorded && share.cost.total().is_zero();
  for (const int64_t part_cents : parts_in_cents(share.cost, cents)) {
    const bool known = !parts_of(share.cost)[row.size()].unpriced && !is_unrecorded;
    row.push_back(known ? from_cents(part_cents) : Value());
  }
  return row;
}

// Summed from the rows' own cents, so that the two agree.
Record parts_of_total(const std::vector<Share>& rows, const std::vector<int64_t>& cents) {
  constexpr std::array kNames{"use_cost", "waste_cost", "unmeasured_cost", "on_demand_cost",
                              "idle_cost"};
  std::array<Money, kNames.size()> sums;
  for (size_t index = 0; index < rows.size(); ++index) {
    const std::vector<int64_t> parts = parts_in_cents(rows[index].cost, cents[index]);
    for (size_t part = 0; part < parts.size(); ++part) {
      sums.at(rows[index].key.front() == kIdle ? parts.size() : part) +=
          {static_cast<double>(parts[part]) / 100, parts_of(rows[index].cost)[part].unpriced};
    }
  }
  Record record;
  for (size_t part = 0; part < sums.size(); ++part)
    record.emplace_back(kNames[part], sums[part].value());
  return record;
}

void drop_column(Table& table, std::string_view name) {
  const size_t index = *table.find_column(name);
  table.columns.erase(table.columns.begin() + index);
  for (Row& row : table.rows) row.erase(row.begin() + index);
}

// A file that goes to finance must say by itself what it is of.
void add_context_columns(Table& table, Window window, const Prices& prices, bool at_least) {
  table.columns.insert(table.columns.end(), {"currency", "at_least", "from", "to"});
  for (Row& row : table.rows) {
    row.insert(row.end(),
               {prices.currency(), at_least, Time::at(window.from), Time::at(window.to)});
  }
}

}  // namespace

Answer chargeback_report(store::Reader& reader, const Request& request) {
  const analysis::Selection asked(reader, request);
  const analysis::Selection selection = until_now(asked);
  const Prices prices(request.config);
  const std::vector<analysis::Dimension> dimensions = chosen_dimensions(selection);
  const std::optional<double> invoice = invoice_total(selection);
  const Sharing::Shares shares = Sharing(selection, prices).by(dimensions);
  const std::vector<Share> rows = all_rows(shares, dimensions.size(), request.options);

  std::vector<std::string> columns;
  std::ranges::transform(dimensions, std::back_inserter(columns), &analysis::Dimension::column);
  columns.insert(columns.end(), {"slot_hours", "bytes_billed", "use_cost", "waste_cost",
                                 "unmeasured_cost", "on_demand_cost", "cost", "share"});
  Answer answer = ledger_answer(asked, prices, shares.summary, columns);

  const Money total = shares.summary.total();
  const int64_t total_cents = to_cents(total.known);
  std::vector<double> amounts;
  std::ranges::transform(rows, std::back_inserter(amounts),
                         [](const Share& row) { return row.cost.total().known; });
  const std::vector<int64_t> cents = apportion_cents(amounts, total_cents);
  answer.sections.push_back({"parts", parts_of_total(rows, cents)});
  int64_t shown_cents = 0;
  for (size_t index = 0; index < rows.size(); ++index) {
    const Share& share = rows[index];
    Row& row = answer.table.rows.emplace_back();
    std::ranges::transform(share.key, std::back_inserter(row), text_or_null);
    row.emplace_back(share.slot_ms / kSlotMsPerHour);
    row.emplace_back(static_cast<int64_t>(share.bytes_billed));
    std::ranges::move(part_cells(share, cents[index]), std::back_inserter(row));
    row.push_back(share.is_known() ? from_cents(cents[index]) : Value());
    row.push_back(share.is_known() && !total.unpriced ? ratio(amounts[index], total.known)
                                                      : Value());
    if (share.is_known()) shown_cents += cents[index];
  }
  if (invoice) {
    Row& row = answer.table.rows.emplace_back(columns.size());
    std::fill_n(row.begin(), dimensions.size(), std::string(kInvoiceRow));
    row[*answer.table.find_column("cost")] = from_cents(to_cents(*invoice) - shown_cents);
  }
  if (std::ranges::all_of(rows, [](const Share& row) { return row.cost.unmeasured.is_zero(); })) {
    drop_column(answer.table, "unmeasured_cost");
  }
  if (request.options.text("format") == "csv") {
    add_context_columns(answer.table, selection.window, prices, shares.summary.at_least);
  }
  return answer;
}

}  // namespace slotwise::cost
