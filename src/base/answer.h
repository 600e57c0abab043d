#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/table.h"

namespace slotwise {

using Record = std::vector<std::pair<std::string, Value>>;

// What stands beside `rows` in JSON: a value, an object or a list of objects.
struct Section {
  std::string name;
  std::variant<Value, Record, Table> content;
};

// The result of any command, before it is given a format.
struct Answer {
  Table table;
  std::vector<std::string> notes;
  std::vector<Section> sections;
  std::string text;    // when set, it is the whole output: DDL, SQL, a configuration file
  bool paged = false;  // the command has applied --sort, --offset and --limit itself
  int exit_code = 0;
};

}  // namespace slotwise
