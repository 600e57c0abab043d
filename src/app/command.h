#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "base/answer.h"
#include "base/request.h"
#include "store/store.h"

namespace slotwise::app {

enum class OptionKind : uint8_t {
  value,
  repeated,
  flag,
  path,  // made absolute before the request is run
};

struct Option {
  std::string_view name;
  std::string_view value_name;  // TIME, N, …; empty for a flag
  std::string_view help;
  OptionKind kind = OptionKind::value;
};
using OptionList = std::vector<Option>;

// Positional arguments. Over HTTP they are the repeated query parameter `name`.
struct Arguments {
  std::string_view name;
  std::string_view help;
  size_t least = 0;
  size_t most = 0;
  bool are_paths = false;
};

using NeedsNoStore = Answer (*)(const Request&);
using Reads = Answer (*)(store::Reader&, const Request&);
using Writes = Answer (*)(store::Store&, const Request&);

enum class Route : uint8_t {
  report,    // `slotwise report NAME` and GET /api/v1/reports/NAME
  shared,    // `slotwise NAME` and GET /api/v1/NAME
  cli_only,  // `slotwise NAME`
};

struct Command {
  std::string_view name;
  Route route;
  std::string_view summary;  // one line
  std::string_view example;  // what follows "slotwise "
  std::variant<NeedsNoStore, Reads, Writes> run;
  OptionList options;  // beyond those that every command takes
  Arguments arguments;
};

OptionList operator+(OptionList first, const OptionList& second);
OptionList window_options();    // from, to, last, month, tz
OptionList filter_options();    // project, reservation, user, …
OptionList paging_options();    // sort, limit, offset
OptionList report_options();    // those three
OptionList grouping_options();  // by, top

}  // namespace slotwise::app
