// The bill and the waste: a ledger's lines, grouped as --by asks.

#include <algorithm>

#include "analysis/use.h"
#include "base/error.h"
#include "base/text.h"
#include "cost/bill.h"
#include "cost/bursts.h"
#include "cost/reports.h"
#include "cost/waste.h"

namespace slotwise::cost {
namespace {

constexpr int64_t kUsualBursts = 10;

using Key = std::vector<std::string>;

class Grouping {
 public:
  // `item` is the column that every row has: kind or cause.
  Grouping(const analysis::Selection& selection, std::string_view item)
      : zone_(selection.zone), item_(item), buckets_(analysis::Buckets::whole(selection.window)) {
    for (const std::string& name : selection.request().options.list("by")) add(name);
    if (period_ == "day") buckets_ = analysis::Buckets::every(kDay, selection.window, zone_);
    if (period_ == "month") buckets_ = analysis::Buckets::months(selection.window, zone_);
  }

  const analysis::Buckets& buckets() const { return buckets_; }
  bool has_keys() const { return !keys_.empty(); }

  std::vector<std::string> columns(const std::vector<std::string>& measures) const {
    std::vector<std::string> columns = keys_;
    if (!period_.empty()) columns.insert(columns.begin(), period_);
    columns.emplace_back(item_);
    columns.insert(columns.end(), measures.begin(), measures.end());
    return columns;
  }

  Key key(const Line& line) const {
    Key key;
    for (const std::string& column : keys_) {
      key.push_back(column == "reservation_id" ? line.reservation_id
                    : column == "location"     ? line.pool.location
                    : column == "edition"      ? line.pool.edition
                                               : line.plan);
    }
    return key;
  }

  Row row(size_t bucket, const Key& key, std::string_view item) const {
    Row row;
    if (!period_.empty()) {
      row.emplace_back(zone_.day(buckets_.start(bucket)).substr(0, period_ == "day" ? 10 : 7));
    }
    for (const std::string& text : key) row.push_back(text_or_null(text));
    row.emplace_back(std::string(item));
    return row;
  }

 private:
  void add(std::string_view name) {
    if (name == item_) return;
    if (name == "day" || name == "month") {
      if (!period_.empty() && period_ != name) throw UsageError("--by: choose day or month");
      period_ = name;
      return;
    }
    const bool has_plan = item_ == "kind";
    const std::string column(name == "reservation"        ? "reservation_id"
                             : name == "plan" && has_plan ? "commitment_plan"
                                                          : name);
    if (column == name && name != "edition" && name != "location") {
      throw UsageError(
          "--by: '{}' is not day, month, reservation, edition{} or location. To split cost by "
          "project, user, label, query or team, use `report chargeback`",
          name, has_plan ? ", plan" : "");
    }
    if (!std::ranges::contains(keys_, column)) keys_.push_back(column);
  }

  Zone zone_;
  std::string_view item_;
  analysis::Buckets buckets_;
  std::string period_;
  std::vector<std::string> keys_;
};

struct Group {
  size_t bucket = 0;
  Key key;
  std::map<std::string_view, Amount> items;
};

// Oldest first, then dearest over the whole window. Without keys, every bucket has a group.
std::vector<Group> group_lines(const Ledger& ledger, const Grouping& grouping,
                               std::optional<int64_t> top) {
  std::map<Key, double> costs;
  for (const auto& [line, amount] : ledger.lines) costs[grouping.key(line)] += amount.cost.known;
  std::vector<Key> ranked;
  ranked.reserve(costs.size());
  for (const auto& [key, cost] : costs) ranked.push_back(key);
  std::ranges::stable_sort(ranked, std::greater(), [&](const Key& key) { return costs[key]; });
  const size_t kept = grouping.has_keys() && top ? *top : ranked.size();
  std::map<Key, size_t> ranks;
  for (size_t rank = 0; rank < ranked.size(); ++rank) ranks[ranked[rank]] = std::min(rank, kept);
  if (kept < ranked.size()) std::ranges::fill(ranked[kept], analysis::kOther);

  std::map<std::pair<size_t, size_t>, Group> groups;
  for (size_t bucket = 0; bucket < grouping.buckets().size() && !grouping.has_keys(); ++bucket) {
    groups[{bucket, 0}].bucket = bucket;
  }
  for (const auto& [line, amount] : ledger.lines) {
    const size_t rank = ranks[grouping.key(line)];
    const auto group = groups.try_emplace({line.bucket, rank}, line.bucket, ranked[rank]).first;
    group->second.items[line.item] += amount;
  }
  std::vector<Group> ordered;
  ordered.reserve(groups.size());
  for (auto& [place, group] : groups) ordered.push_back(std::move(group));
  return ordered;
}

// The slot-seconds, slot-hours and cost.
void add_measures(Row& row, const Amount& amount, bool known) {
  const Row measures{without_noise(amount.slot_seconds), without_noise(amount.slot_seconds / kHour),
                     amount.cost.value()};
  for (const Value& measure : measures) row.push_back(known ? measure : Value());
}

// `has_gaps` says that a group with no lines may have had capacity all the same.
void add_waste_rows(Group& group, const Grouping& grouping, bool has_gaps, Table& table) {
  const auto add = [&](std::string_view cause, bool known) {
    Row& row = table.rows.emplace_back(grouping.row(group.bucket, group.key, cause));
    add_measures(row, group.items[cause], known);
  };
  const bool has_unmeasured = group.items.contains(kUnmeasured);
  const bool is_whole = !has_unmeasured && !(has_gaps && group.items.empty());
  const bool has_use = group.items.contains(kUsed);
  const bool has_waste =
      std::ranges::any_of(group.items, [](const auto& item) { return is_waste(item.first); });
  for (const std::string_view cause : kCauses) {
    add(cause, is_whole || has_waste || (cause == kUsed && has_use));
  }
  if (has_unmeasured) add(kUnmeasured, true);
}

// The four causes of waste together, and their share of the capacity that was measured.
Record waste_total(const Ledger& ledger, bool has_gaps) {
  Money wasted;
  Money measured;
  bool has_unmeasured = has_gaps && ledger.lines.empty();
  for (const auto& [line, amount] : ledger.lines) {
    if (is_waste(line.item)) wasted += amount.cost;
    if (line.item != kUnmeasured) measured += amount.cost;
    has_unmeasured |= line.item == kUnmeasured;
  }
  if (has_unmeasured && wasted.is_zero()) return {{"cost", Value()}, {"share", Value()}};
  return {{"cost", wasted.value()},
          {"share", measured.unpriced ? Value() : ratio(wasted.known, measured.known)}};
}

}  // namespace

Answer bill_report(store::Reader& reader, const Request& request) {
  const analysis::Selection asked(reader, request);
  const analysis::Selection selection = until_now(asked);
  const Prices prices(request.config);
  const Grouping grouping(selection, "kind");
  const Ledger bill = read_bill(selection, prices, grouping.buckets());
  Answer answer =
      ledger_answer(asked, prices, bill,
                    grouping.columns({"bytes_billed", "slot_seconds", "slot_hours", "cost"}));
  const WindowSet covered = selection.covered();
  for (Group& group : group_lines(bill, grouping, request.options.count("top"))) {
    const Window window = grouping.buckets()[group.bucket];
    for (const std::string_view kind : kKinds) {
      const bool charged = group.items.contains(kind);
      if (!charged && grouping.has_keys()) continue;
      const bool known =
          kind != kOnDemand || charged || window.empty() || covered.seconds_in(window) > 0;
      const Amount& amount = group.items[kind];
      Row& row = answer.table.rows.emplace_back(grouping.row(group.bucket, group.key, kind));
      row.push_back(known ? Value(static_cast<int64_t>(amount.bytes_billed)) : Value());
      add_measures(row, amount, known);
    }
  }
  return answer;
}

Answer waste_report(store::Reader& reader, const Request& request) {
  const analysis::Selection asked(reader, request);
  const analysis::Selection selection = until_now(asked);
  const Prices prices(request.config);
  const Grouping grouping(selection, "cause");
  const int64_t bursts = request.options.count("bursts").value_or(kUsualBursts);
  Waste waste = read_waste(selection, prices, grouping.buckets());
  keep_selected(selection, waste.ledger);
  const bool has_gaps = waste.ledger.at_least || selection.covered().empty();
  Answer answer = ledger_answer(asked, prices, waste.ledger,
                                grouping.columns({"slot_seconds", "slot_hours", "cost"}));
  for (Group& group : group_lines(waste.ledger, grouping, request.options.count("top"))) {
    add_waste_rows(group, grouping, has_gaps, answer.table);
  }
  answer.sections.push_back({"waste", waste_total(waste.ledger, has_gaps)});
  if (bursts > 0) {
    answer.sections.push_back({"bursts", read_bursts(selection, waste, bursts)});
    if (!selection.kept().empty()) {
      answer.notes.emplace_back("Bursts are listed only for the hours whose jobs are all stored.");
    }
  }
  return answer;
}

}  // namespace slotwise::cost
