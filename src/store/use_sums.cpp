#include "store/use_sums.h"

namespace slotwise::store {

void UseSums::Period::add(const Use& use) {
  if (use.key >= places.size()) places.resize(use.key + 1);
  uint32_t& place = places[use.key];
  if (place >= sums.size() || sums[place].key != use.key) {
    place = sums.size();
    sums.push_back({use.key});
  }
  sums[place].slot_ms += use.slot_ms;
  sums[place].estimated_slot_ms += use.estimated_slot_ms;
}

[[gnu::flatten]] void UseSums::Period::write(const KeyNumbers& keys) {
  for (const Use& sum : sums) {
    table.add(start);
    for (const std::string& text : keys.key(sum.key)) table.add(text);
    table.add(sum.slot_ms).add(sum.estimated_slot_ms).end_row();
  }
  sums.clear();
}

void UseSums::add(Second period, std::span<const std::string_view> key, int64_t slot_ms,
                  bool estimated) {
  if (slot_ms == 0) return;
  open_hours_[floor_to(period, kHour)].emplace_back(keys_.number(key), slot_ms,
                                                    estimated ? slot_ms : 0);
}

void UseSums::write_before(Second end) {
  while (!open_hours_.empty() && open_hours_.begin()->first < end) {
    const auto hour = open_hours_.extract(open_hours_.begin());
    if (floor_to(hour.key(), kDay) != days_.start) days_.write(keys_);
    hours_.start = hour.key();
    days_.start = floor_to(hour.key(), kDay);
    for (const Use& use : hour.mapped()) hours_.add(use);
    for (const Use& sum : hours_.sums) days_.add(sum);
    hours_.write(keys_);
  }
}

void UseSums::finish() {
  write_before(kForever);
  days_.write(keys_);
}

}  // namespace slotwise::store
