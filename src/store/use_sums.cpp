#include "store/use_sums.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "store/sql.h"

namespace slotwise::store {

uint32_t UseSums::Rollup::number(const WholeKey& whole) {
  std::vector<std::string_view> key;
  key.reserve(declared.keys.size());
  for (const std::string_view column : declared.keys) {
    key.push_back(whole.at(std::ranges::find(kRolledUpColumns, column) - kRolledUpColumns.begin()));
  }
  return keys.number(key);
}

inline void UseSums::Rollup::add(Second time, uint32_t key_number, UseSum use) {
  const Second day = floor_to(time, kDay);
  const auto [sums, added] = days.try_emplace(day);
  if (added) sums->second.swap(spare);
  sums->second[key_number][(time - day) / kHour].add(use);
}

[[gnu::flatten]] void UseSums::Rollup::write_first_day() {
  auto day = days.extract(days.begin());
  VarintWriter packed;
  for (const auto& [key_number, hours] : day.mapped()) {
    UseSum total;
    for (const UseSum& hour : hours) total.add(hour);
    packed.clear();
    pack_hours(hours, packed);
    table.add(day.key());
    for (const std::string_view text : keys.key(key_number)) table.add(text);
    table.add(total.slot_ms).add(total.estimated_slot_ms).add(packed.bytes()).end_row();
  }
  spare = std::move(day.mapped());
  spare.clear();
}

UseSums::UseSums(Connection& connection, InsertQueue* queue) : connection_(connection) {
  for (const UseRollup& rollup : use_rollups()) {
    rollups_.emplace_back(rollup, Appender(connection, rollup.table, queue));
  }
}

uint32_t UseSums::number(const WholeKey& key) {
  const uint32_t key_number = whole_keys_.number(key);
  if (key_number * rollups_.size() == numbers_.size()) {
    for (Rollup& rollup : rollups_) numbers_.push_back(rollup.number(key));
  }
  return key_number;
}

[[gnu::flatten]] void UseSums::add(Second period, uint32_t key_number, UseSum use) {
  if (use.slot_ms == 0) return;
  size_t place = key_number * rollups_.size();
  for (Rollup& rollup : rollups_) rollup.add(period, numbers_[place++], use);
}

void UseSums::reopen(Window days, Window outdated) {
  for (Rollup& rollup : rollups_) {
    std::vector<std::string_view> key(rollup.declared.keys.size());
    const std::string stored =
        fmt::format("FROM {} WHERE {}", rollup.declared.table, seconds_in("period", days));
    Result rows = connection_.query(
        fmt::format("SELECT period, hours, {} {}", fmt::join(rollup.declared.keys, ", "), stored));
    connection_.execute("DELETE " + stored);
    while (rows.next()) {
      for (size_t index = 0; index < key.size(); ++index) key[index] = rows.text(2 + index);
      const uint32_t key_number = rollup.keys.number(key);
      for_each_hour(rows.text(1), rows.integer(0), [&](Second hour, UseSum use) {
        if (!outdated.contains(hour)) rollup.add(hour, key_number, use);
      });
    }
  }
}

void UseSums::write_before(Second end) {
  for (Rollup& rollup : rollups_) {
    while (!rollup.days.empty() && rollup.days.begin()->first + kDay <= end) {
      rollup.write_first_day();
    }
  }
}

void UseSums::finish() {
  write_before(kForever);
  for (Rollup& rollup : rollups_) rollup.table.finish();
}

}  // namespace slotwise::store
