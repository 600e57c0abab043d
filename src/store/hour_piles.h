#pragma once

#include <ankerl/unordered_dense.h>

#include <fstream>
#include <map>
#include <string>

#include "base/time.h"

namespace slotwise::store {

// Sorts records by their hour, on disk once they outgrow memory. A record's weight is the memory
// that it will need when it is read.
class HourPiles {
 public:
  // The file, if one is needed, is in `directory`. It has no name, so a crash leaves nothing.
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
  struct Piece {
    size_t weight = 0;
    size_t size = 0;
    std::streamoff offset = 0;  // once it is in the file
    std::string bytes;          // until then
  };

  void spill();
  void read(const Piece& piece, std::string& records);
  void check_file(std::string_view action) const;

  std::string directory_;
  size_t most_weight_;
  ankerl::unordered_dense::map<Second, Piece> in_memory_;
  std::multimap<Second, Piece> pieces_;
  size_t weight_in_memory_ = 0;
  size_t weight_added_ = 0;
  size_t weight_taken_ = 0;
  std::fstream file_;
  std::streamoff file_size_ = 0;
};

}  // namespace slotwise::store
