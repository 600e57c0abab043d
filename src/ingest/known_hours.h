#pragma once

#include <ankerl/unordered_dense.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace slotwise::ingest {

// A time that is not in ISO's form is slow to read, but a file's times share few hours. So once one
// has been read, those that differ from it only in their minutes and seconds are counted from it.
class KnownHours {
 public:
  using Read = std::function<Micros(std::string_view)>;  // throws BadValue

  // As read(text) gives it.
  Micros time(std::string_view text, const Read& read);

 private:
  // By a time's text without its minutes and seconds. Nothing for an hour that is not even, such as
  // one in which the clocks change.
  ankerl::unordered_dense::map<std::string, std::optional<Micros>> starts_;
  std::string key_;
};

}  // namespace slotwise::ingest
