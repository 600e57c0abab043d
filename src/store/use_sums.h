#pragma once

#include <map>

#include "store/appender.h"
#include "store/key_numbers.h"

namespace slotwise::store {

// Fills the hourly and the daily table of one use rollup, in time order.
class UseSums {
 public:
  UseSums(Appender& hours, Appender& days) : hours_{hours}, days_{days} {}

  void add(Second period, std::span<const std::string_view> key, int64_t slot_ms, bool estimated);
  void write_before(Second end);  // a whole hour; nothing may be added before it afterwards
  void finish();

 private:
  struct Use {
    uint32_t key = 0;
    int64_t slot_ms = 0;
    int64_t estimated_slot_ms = 0;
  };
  // The sums of one hour or day.
  struct Period {
    Appender& table;
    Second start = 0;
    std::vector<Use> sums;
    std::vector<uint32_t> places;  // by key, and valid only if the sum there has that key

    void add(const Use& use);
    void write(const KeyNumbers& keys);
  };

  KeyNumbers keys_;
  std::map<Second, std::vector<Use>> open_hours_;
  Period hours_;
  Period days_;
};

}  // namespace slotwise::store
