#pragma once

#include <map>

#include "store/appender.h"
#include "store/key_numbers.h"
#include "store/use_rollups.h"

namespace slotwise::store {

// Adds up use, which may come in any order, and appends it to every use rollup.
class UseSums {
 public:
  using WholeKey = std::array<std::string_view, kRolledUpColumns.size()>;  // their values

  explicit UseSums(Connection& connection, InsertQueue* queue = nullptr);

  uint32_t number(const WholeKey& key);  // from 0
  void add(Second period, uint32_t key_number, UseSum use);
  // Takes these days out of the tables, and goes on from what they had outside `outdated`.
  void reopen(Window days, Window outdated);
  void write_before(Second end);  // the days that have ended by then, which can gain no more
  void finish();                  // as Appender's

 private:
  using Day = ankerl::unordered_dense::map<uint32_t, UseByHour>;  // by the number of a key

  struct Rollup {
    const UseRollup& declared;
    Appender table;
    KeyNumbers keys;
    std::map<Second, Day> days;
    Day spare;  // the memory of the last day written

    uint32_t number(const WholeKey& whole);
    void add(Second time, uint32_t key_number, UseSum use);
    void write_first_day();
  };

  Connection& connection_;
  std::vector<Rollup> rollups_;
  // One search for the whole key is quicker than one for each rollup's part of it.
  KeyNumbers whole_keys_;
  std::vector<uint32_t> numbers_;  // for each whole key, its number in each rollup
};

}  // namespace slotwise::store
