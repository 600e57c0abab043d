// Two periods' costs, with the difference split several ways. Each split adds up to the whole.

#include "cost/change.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "analysis/summarized.h"
#include "analysis/teams.h"
#include "analysis/use.h"
#include "analysis/window_options.h"
#include "base/error.h"
#include "base/text.h"
#include "cost/bill.h"
#include "cost/reports.h"
#include "cost/shares.h"
#include "store/sql.h"

namespace slotwise::cost {
namespace {

constexpr int64_t kUsualTop = 5;

using Costs = std::map<std::string, Money>;

struct Period {
  Ledger bill;
  std::vector<Costs> by_split;
};

Costs billed_by(std::string_view split, const Ledger& bill) {
  Costs costs;
  for (const auto& [line, amount] : bill.lines) {
    const std::string_view reservation =
        line.item == kOnDemand ? analysis::kOnDemand : line.reservation_id;
    costs[std::string(split == "kind" ? line.item : reservation)] += amount.cost;
  }
  return costs;
}

Costs shared_by(const analysis::Dimension& dimension, const Sharing& sharing) {
  Costs costs;
  const Sharing::Shares shares = sharing.by({dimension});
  for (const Share& share : shares.groups) costs[share.key[0]] = share.cost.total();
  if (!shares.idle.total().is_zero()) costs[std::string(kIdle)] += shares.idle.total();
  return costs;
}

Period read_period(const analysis::Selection& selection, const Prices& prices,
                   const std::vector<std::string>& splits) {
  Period period{read_bill(selection, prices, analysis::Buckets::whole(selection.window))};
  std::optional<Sharing> sharing;  // it takes the longest, so it waits until a split needs it
  for (const std::string& split : splits) {
    if (split == "kind" || split == "reservation") {
      period.by_split.push_back(billed_by(split, period.bill));
      continue;
    }
    const analysis::Dimension dimension = selection.dimension(split);
    if (!sharing) sharing.emplace(selection, prices);
    period.by_split.push_back(shared_by(dimension, *sharing));
  }
  return period;
}

struct Difference {
  Money before;
  Money now;

  Value cost() const {
    const Money rise{left_of(now.known, before.known) - left_of(before.known, now.known),
                     now.unpriced || before.unpriced};
    return rise.value();
  }
  // Against a period that was read in part, a percentage would only measure the gap.
  Value change(bool comparable) const {
    const auto rise = to_number(cost());
    return rise && comparable ? ratio(*rise, without_noise(before.known)) : Value();
  }
};

std::vector<std::string> usual_splits(const analysis::Selection& selection,
                                      const analysis::Selection& earlier) {
  std::vector<std::string> splits{"kind", "reservation", "project"};
  const auto is_kept = [&](const std::string& key) {
    return without_label(selection, key).empty() && without_label(earlier, key).empty();
  };
  const Config& config = selection.request().config;
  if (config.has("teams") && std::ranges::all_of(analysis::team_label_keys(config), is_kept)) {
    splits.emplace_back("team");
  }
  store::Result keys = selection.reader().query(store::sql_file(
      "cost/main_label_keys",
      {{"window", store::seconds_in("period", selection.window)}, {"where", selection.where()}}));
  while (keys.next()) {
    if (const std::string key(keys.text(0)); is_kept(key)) splits.push_back("label:" + key);
  }
  if (summarized(selection).empty() && summarized(earlier).empty()) splits.emplace_back("query");
  return splits;
}

// The largest moves first, up or down.
void add_split(const std::string& split, const Costs& before, const Costs& now, size_t top,
               bool comparable, Table& table) {
  std::map<std::string, Difference> by_name;
  for (const auto& [name, cost] : before) by_name[name].before = cost;
  for (const auto& [name, cost] : now) by_name[name].now = cost;
  std::vector<std::pair<std::string, Difference>> moves(by_name.begin(), by_name.end());
  std::ranges::stable_sort(moves, std::greater(), [](const auto& move) {
    return std::abs(move.second.now.known - move.second.before.known);
  });
  if (moves.size() > top) {
    auto& [name, other] = moves[top];
    name = analysis::kOther;
    for (size_t index = top + 1; index < moves.size(); ++index) {
      other.before += moves[index].second.before;
      other.now += moves[index].second.now;
    }
    moves.resize(top + 1);
  }
  for (const auto& [name, move] : moves) {
    table.rows.push_back({split, text_or_null(name), move.before.value(), move.now.value(),
                          move.cost(), move.change(comparable)});
  }
}

void add_comparison_notes(const analysis::Selection& earlier, const Ledger& earlier_bill,
                          Window window, Answer& answer) {
  std::vector<std::string> notes = earlier.answer({}).notes;
  notes.insert(notes.end(), earlier_bill.notes.begin(), earlier_bill.notes.end());
  for (const std::string& note : notes) {
    if (std::ranges::contains(answer.notes, note)) continue;
    answer.notes.push_back("In the period compared with: " + note);
  }
  if (earlier.window.seconds() != window.seconds()) {
    answer.notes.push_back(fmt::format("The periods differ in length: {} against {}.",
                                       readable_duration(window.seconds()),
                                       readable_duration(earlier.window.seconds())));
  }
}

}  // namespace

analysis::Selection compared_period(const analysis::Selection& selection) {
  const Options& options = selection.request().options;
  const auto from = options.text("against-from");
  const auto to = options.text("against-to");
  const Second length = until_now(selection).window.seconds();
  if (const auto month = options.text("against-month")) {
    if (from || to)
      throw UsageError("--against-month cannot go with --against-from or --against-to");
    return selection.over(analysis::invoice_month("against-month", *month));
  }
  if (from || to) {
    const auto time = [&](std::string_view option, const std::string& text) {
      return to_second(selection.zone.parse_option(option, text));
    };
    const Second end = to ? time("against-to", *to) : time("against-from", *from) + length;
    const Window window{from ? time("against-from", *from) : end - length, end};
    if (window.empty()) throw UsageError("--against-to must be later than --against-from");
    return selection.over(window);
  }
  if (!options.has("month")) return until_now(selection).period_before();
  // A month that is not over is compared with the same part of the month before.
  const Window before{Zone::pacific().add_months(selection.window.from, -1), selection.window.from};
  const bool is_over = length == selection.window.seconds();
  return selection.over(is_over ? before : before.clip({before.from, before.from + length}));
}

Answer cost_change_report(store::Reader& reader, const Request& request) {
  const analysis::Selection asked(reader, request);
  const analysis::Selection selection = until_now(asked);
  const analysis::Selection earlier = until_now(compared_period(asked));
  const Prices prices(request.config);
  const int64_t top = request.options.count("top").value_or(kUsualTop);
  const std::vector<std::string> usual = usual_splits(selection, earlier);
  const std::vector<std::string> splits =
      request.options.has("by") ? request.options.list("by") : usual;
  selection.capacity();  // or each period would read it
  auto reading =
      std::async(std::launch::async, [&] { return read_period(earlier, prices, splits); });
  const Period now = read_period(selection, prices, splits);
  const Period before = reading.get();
  const bool comparable = std::ranges::all_of(
      std::array{&earlier, &selection},
      [](const auto* period) { return period->covered().seconds() == period->window.seconds(); });

  Answer answer = ledger_answer(asked, prices, now.bill,
                                {"by", "name", "cost_before", "cost", "cost_difference", "change"});
  if (splits == usual && !std::ranges::contains(usual, "query")) {
    answer.notes.emplace_back(
        "Some of these hours are summaries, so the change is not split by query, nor by labels "
        "that they did not keep.");
  }
  for (size_t index = 0; index < splits.size(); ++index) {
    add_split(splits[index], before.by_split[index], now.by_split[index], top, comparable,
              answer.table);
  }
  const Difference total{before.bill.total(), now.bill.total()};
  answer.sections.push_back(
      {"against", Record{{"from", Time::at(earlier.window.from)},
                         {"to", Time::at(earlier.window.to)},
                         {"cost", total.before.value()},
                         {"at_least", before.bill.at_least},
                         {"coverage", ratio(earlier.covered().seconds(), earlier.window.seconds())},
                         {"cost_difference", total.cost()},
                         {"change", total.change(comparable)}}});
  answer.sections.push_back({"usual_splits", Value(join(usual, ","))});
  add_comparison_notes(earlier, before.bill, selection.window, answer);
  return answer;
}

}  // namespace slotwise::cost
