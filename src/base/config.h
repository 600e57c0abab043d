#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace slotwise {

// A table of a TOML file. A key is a name in it or a dotted path, and a missing key gives nothing.
// A value of the wrong type throws Error, naming the file and the key.
class Config {
 public:
  Config();  // empty

  // Reads the configuration file, and refuses a key that config_keys.cpp does not list.
  static Config load(const std::string& path);
  // Reads any TOML text. `source` names it in errors.
  static Config parse(std::string_view toml, const std::string& source);

  // Throws Error naming the first key that no pattern matches. In a pattern, * is any one name,
  // and the tables of an array share the array's path: "teams.name", "prices.regions.*.on_demand".
  void refuse_unknown_keys(const std::vector<std::string_view>& patterns) const;

  bool has(std::string_view key) const;
  std::optional<std::string> text(std::string_view key) const;  // of a string, number or boolean
  std::optional<double> number(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<Second> duration(std::string_view key, Second least = 1) const;
  std::optional<std::string> path(std::string_view key) const;  // from the folder of source()
  std::vector<std::string> texts(std::string_view key) const;   // of an array, or of one string
  std::vector<Config> tables(std::string_view key) const;       // of an array of tables
  Config table(std::string_view key) const;
  std::vector<std::string> names() const;  // this table's own keys
  const std::string& source() const;

 private:
  struct Node;
  explicit Config(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

const std::vector<std::string_view>& config_key_patterns();

}  // namespace slotwise
