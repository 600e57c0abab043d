#include "store/use_sums.h"

#include <algorithm>

namespace slotwise::store {

uint32_t UseSums::Rollup::number(const WholeKey& whole) {
  std::vector<std::string_view> key;
  key.reserve(declared.keys.size());
  for (const std::string_view column : declared.keys) {
    key.push_back(whole.at(std::ranges::find(kRolledUpColumns, column) - kRolledUpColumns.begin()));
  }
  return keys.number(key);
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

UseSums::UseSums(Connection& connection, InsertQueue* queue) {
  for (const UseRollup& rollup : use_rollups()) {
    rollups_.emplace_back(rollup, Appender(connection, rollup.table, queue));
  }
}

void UseSums::add(Second period, const WholeKey& key, UseSum use) {
  if (use.slot_ms == 0) return;
  size_t place = whole_keys_.number(key) * rollups_.size();
  if (place == numbers_.size()) {
    for (Rollup& rollup : rollups_) numbers_.push_back(rollup.number(key));
  }
  const Second day = floor_to(period, kDay);
  for (Rollup& rollup : rollups_) {
    const auto [sums, added] = rollup.days.try_emplace(day);
    if (added) sums->second.swap(rollup.spare);
    sums->second[numbers_[place++]][(period - day) / kHour].add(use);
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
