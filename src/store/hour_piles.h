#pragma once

#include <ankerl/unordered_dense.h>

#include <array>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/time.h"

namespace slotwise::store {

// Sorts records by their hour, on disk once they outgrow memory. A record's weight is the memory
// that it will need when it is read.
class HourPiles {
 public:
  // The files, if any are needed, are in `directory`. They have no names, so a crash leaves
  // nothing.
  HourPiles(std::string directory, size_t most_weight)
      : directory_(std::move(directory)), most_weight_(most_weight) {}

  void add(Second time, std::string_view record, size_t weight);

  // Appends the earliest to `records`, up to about this share of the most weight. Those of one hour
  // keep their order.
  void take(std::string& records, double share);
  Second next_hour() const {
    return pieces_.empty() ? kForever : pieces_.begin()->first;
  }  // after take()
  double fraction_taken() const;

 private:
  // Thousands of piles may grow at once. Pages spare them the copying, and are reused after a
  // spill.
  static constexpr size_t kPageBytes = 2048;
  using Page = std::array<char, kPageBytes>;

  struct Piece {
    size_t weight = 0;
    size_t size = 0;
    char* next = nullptr;  // in the last page
    std::vector<Page*> pages;
    std::shared_ptr<std::fstream> file;  // in their place, once it is spilled
    std::streamoff offset = 0;
  };

  void spill();
  void read(const Piece& piece, std::string& records);
  void check(const std::fstream& file, std::string_view action) const;

  std::string directory_;
  size_t most_weight_;
  ankerl::unordered_dense::map<Second, Piece> in_memory_;
  std::multimap<Second, Piece> pieces_;
  std::vector<std::unique_ptr<Page>> pages_;
  size_t pages_used_ = 0;
  size_t weight_in_memory_ = 0;
  size_t weight_added_ = 0;
  size_t weight_taken_ = 0;
  std::shared_ptr<std::fstream> file_;  // the newest
  std::streamoff file_size_ = 0;
  std::streamoff bytes_spilled_ = 0;
};

}  // namespace slotwise::store
