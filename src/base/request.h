#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/config.h"
#include "base/time.h"

namespace slotwise {

struct SortOrder {
  size_t column;
  bool descending;
};

// Options by name, without the leading dashes, from the command line or a URL.
// The typed readers throw UsageError, naming the option and its value.
class Options {
 public:
  using Entry = std::pair<std::string, std::string>;

  Options() = default;
  Options(std::initializer_list<Entry> entries) : entries_(entries) {}

  void add(std::string name, std::string value);
  void set(const std::string& name, std::string value);  // replaces earlier values
  void remove(std::string_view name);

  bool has(std::string_view name) const { return text(name).has_value(); }
  std::vector<std::string> all(std::string_view name) const;
  std::vector<std::string> list(std::string_view name) const;    // all, split at commas
  std::optional<std::string> text(std::string_view name) const;  // the last one given
  std::optional<int64_t> count(std::string_view name) const;     // 0 or more
  std::optional<double> number(std::string_view name) const;
  std::optional<Second> duration(std::string_view name) const;  // 1s or more
  bool flag(std::string_view name) const;
  std::optional<SortOrder> sort_order(const std::vector<std::string>& columns) const;  // --sort
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

// Reports long work; `fraction` is from 0 to 1 where it is known. It throws Error when the user
// has cancelled, so call it often enough to make Ctrl-C prompt.
using Progress = std::function<void(std::string_view activity, std::optional<double> fraction)>;

struct Request {
  Options options;
  std::vector<std::string> arguments;
  Config config;
  Micros now = 0;
  Progress progress = [](std::string_view, std::optional<double>) {};
};

}  // namespace slotwise
