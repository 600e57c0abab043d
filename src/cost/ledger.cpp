#include "cost/ledger.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/filter_values.h"
#include "analysis/use.h"

namespace slotwise::cost {

Amount& Amount::operator+=(const Amount& other) {
  slot_seconds += other.slot_seconds;
  cost += other.cost;
  bytes_billed += other.bytes_billed;
  return *this;
}

Amount Amount::operator*(double share) const {
  return {slot_seconds * share, cost * share, bytes_billed * share};
}

void Ledger::add(Line line, const Amount& amount) {
  if (!amount.is_zero()) lines[std::move(line)] += amount;
}

void Ledger::add_shortfall(std::string_view reason) {
  at_least = true;
  notes.push_back(fmt::format("The bill is at least this much: {}.", reason));
}

Money Ledger::total() const {
  Money sum;
  for (const auto& [line, amount] : lines) sum += amount.cost;
  return sum;
}

analysis::Selection until_now(const analysis::Selection& selection) {
  const Window window = selection.window;
  const Second now = to_second(selection.request().now);
  return selection.over({window.from, std::max(window.from, std::min(window.to, now))});
}

bool is_selected(const analysis::Selection& selection, const Line& line) {
  const analysis::Filters& filters = selection.filters;
  return analysis::allows(filters.locations, line.pool.location) &&
         analysis::allows(filters.editions, line.pool.edition) &&
         analysis::allows(filters.reservation_ids, line.reservation_id);
}

SlotMsByReservation use_by_reservation(const analysis::Selection& selection) {
  SlotMsByReservation slot_ms;
  const analysis::Use use = analysis::read_use(selection, {selection.dimension("reservation")},
                                               analysis::Buckets::whole(selection.window));
  for (const analysis::UseGroup& group : use.groups) slot_ms[group.key[0]] = group.slot_ms;
  return slot_ms;
}

void keep_selected(const analysis::Selection& selection, Ledger& ledger) {
  std::erase_if(ledger.lines,
                [&](const auto& entry) { return !is_selected(selection, entry.first); });
  if (!selection.filters_jobs()) return;
  SlotMsByReservation selected = use_by_reservation(selection);
  SlotMsByReservation all = use_by_reservation(selection.unfiltered());
  for (auto& [line, amount] : ledger.lines) {
    amount = amount * share_of(selected[line.reservation_id], all[line.reservation_id]);
  }
  std::erase_if(ledger.lines, [](const auto& entry) { return entry.second.is_zero(); });
  ledger.notes.emplace_back(
      "Capacity is the selected jobs' share of each reservation, by slot time over the whole "
      "window. Only the chargeback also counts the slots that they borrowed or lent.");
}

Answer ledger_answer(const analysis::Selection& selection, const Prices& prices,
                     const Ledger& ledger, std::vector<std::string> columns) {
  const analysis::Selection passed = until_now(selection);
  Answer answer = passed.answer(std::move(columns));
  if (passed.window != selection.window) {
    answer.notes.push_back(fmt::format("The window is not over: costs run until now, {}.",
                                       format_time(to_micros(to_second(selection.request().now)))));
  }
  answer.notes.insert(answer.notes.end(), ledger.notes.begin(), ledger.notes.end());
  answer.notes.push_back(prices.basis());
  const Money total = ledger.total();
  Record record{
      {"cost", total.value()}, {"currency", prices.currency()}, {"at_least", ledger.at_least}};
  if (total.unpriced) record.emplace_back("priced_cost", without_noise(total.known));
  answer.sections.push_back({"total", std::move(record)});
  return answer;
}

}  // namespace slotwise::cost
