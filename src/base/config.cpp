#include "base/config.h"

#include <toml++/toml.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace slotwise {

struct Config::Node {
  toml::table table;
  std::string source;
  std::string prefix;  // the path of this table, for errors

  [[noreturn]] void refuse(std::string_view key, std::string_view expected) const {
    throw Error("{}: '{}{}' must be {}", source, prefix, key, expected);
  }

  const toml::node* find(std::string_view key) const {
    const toml::node* own = table.get(key);
    return own != nullptr ? own : table.at_path(key).node();
  }

  std::shared_ptr<const Node> nested(const toml::node* node, std::string_view key) const {
    if (node != nullptr && !node->is_table()) refuse(key, "a table");
    return std::make_shared<Node>(node != nullptr ? *node->as_table() : toml::table(), source,
                                  fmt::format("{}{}.", prefix, key));
  }

  std::string scalar(const toml::node& node, std::string_view key) const {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* integer = node.as_integer()) return fmt::to_string(integer->get());
    if (const auto* real = node.as_floating_point()) return fmt::to_string(real->get());
    if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
    if (const auto* date = node.as_date()) {
      return fmt::format("{:04}-{:02}-{:02}", date->get().year, date->get().month, date->get().day);
    }
    refuse(key, "text in quotes");
  }
};

namespace {

using Path = std::vector<std::string_view>;

// A table on the way to a known key is known too, so that it may be empty.
bool is_known(const Path& path, const Path& patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    const Path names = split(pattern, '.');
    return names.size() >= path.size() &&
           std::equal(path.begin(), path.end(), names.begin(),
                      [](auto given, auto name) { return name == "*" || name == given; });
  });
}

void check_keys(const toml::node& node, Path& path, const Path& patterns,
                const std::string& source) {
  if (const auto* array = node.as_array()) {
    for (const toml::node& element : *array) check_keys(element, path, patterns, source);
  } else if (const auto* table = node.as_table()) {
    for (const auto& [key, value] : *table) {
      path.push_back(key.str());
      if (!is_known(path, patterns)) {
        throw Error("{}, line {}: unknown key '{}'", source, key.source().begin.line,
                    join(path, "."));
      }
      check_keys(value, path, patterns, source);
      path.pop_back();
    }
  }
}

}  // namespace

Config::Config() : node_(std::make_shared<Node>()) {}

Config Config::parse(std::string_view toml, const std::string& source) {
  try {
    return Config(std::make_shared<Node>(toml::parse(toml), source, ""));
  } catch (const toml::parse_error& error) {
    throw Error("{}, line {}: {}", source, error.source().begin.line, error.description());
  }
}

Config Config::load(const std::string& path) {
  Config config = parse(read_file(path), path);
  config.refuse_unknown_keys(config_key_patterns());
  return config;
}

void Config::refuse_unknown_keys(const std::vector<std::string_view>& patterns) const {
  Path path;
  check_keys(node_->table, path, patterns, node_->source);
}

bool Config::has(std::string_view key) const { return node_->find(key) != nullptr; }

std::optional<std::string> Config::text(std::string_view key) const {
  const toml::node* node = node_->find(key);
  if (node == nullptr) return std::nullopt;
  return node_->scalar(*node, key);
}

std::optional<double> Config::number(std::string_view key) const {
  const toml::node* node = node_->find(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_number()) node_->refuse(key, "a number");
  return node->value<double>();
}

std::optional<bool> Config::flag(std::string_view key) const {
  const toml::node* node = node_->find(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_boolean()) node_->refuse(key, "true or false");
  return node->value<bool>();
}

std::optional<Second> Config::duration(std::string_view key, Second least) const {
  const auto given = text(key);
  if (!given) return std::nullopt;
  const auto length = parse_duration(*given);
  if (length < least) node_->refuse(key, R"(a length of time such as "15m")");
  return length;
}

std::optional<std::string> Config::path(std::string_view key) const {
  const auto given = text(key);
  if (!given) return std::nullopt;
  return std::filesystem::path(source()).parent_path() / *given;
}

std::vector<std::string> Config::texts(std::string_view key) const {
  const toml::node* node = node_->find(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {node_->scalar(*node, key)};
  std::vector<std::string> values;
  for (const toml::node& element : *node->as_array()) values.push_back(node_->scalar(element, key));
  return values;
}

std::vector<Config> Config::tables(std::string_view key) const {
  const toml::node* node = node_->find(key);
  if (node == nullptr) return {};
  if (!node->is_array()) node_->refuse(key, "a list of tables, each under a [[heading]]");
  std::vector<Config> tables;
  for (const toml::node& element : *node->as_array()) {
    tables.push_back(Config(node_->nested(&element, key)));
  }
  return tables;
}

Config Config::table(std::string_view key) const {
  return Config(node_->nested(node_->find(key), key));
}

std::vector<std::string> Config::names() const {
  std::vector<std::string> names;
  for (const auto& [key, value] : node_->table) names.emplace_back(key.str());
  return names;
}

const std::string& Config::source() const { return node_->source; }

}  // namespace slotwise
