#include "app/settings.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "app/runner.h"
#include "base/error.h"
#include "base/zone.h"

namespace slotwise::app {

namespace {

namespace fs = std::filesystem;

// Commands that owe nothing to the user's store or configuration.
constexpr std::array<std::string_view, 3> kSelfContained{"demo", "completion", "reference"};

std::optional<fs::path> xdg_directory(const char* name, std::string_view under_home) {
  if (const auto directory = environment_variable(name)) return fs::path(*directory) / "slotwise";
  if (const auto home = environment_variable("HOME"))
    return fs::path(*home) / under_home / "slotwise";
  return std::nullopt;
}

std::string absolute_path(const std::string& path) {
  if (path.empty()) throw UsageError("a path is empty");
  return path == "-" ? path : fs::absolute(path).string();
}

std::optional<std::string> given(const Options& options, const char* name, const char* fallback) {
  return options.text(name)
      .or_else([&] { return environment_variable(fallback); })
      .transform(absolute_path);
}

void read_config(const Command& command, Request& request) {
  auto path = given(request.options, "config", "SLOTWISE_CONFIG");
  const bool must_exist = path.has_value();
  if (!path) {
    const auto directory = xdg_directory("XDG_CONFIG_HOME", ".config");
    if (!directory) return;
    path = absolute_path(*directory / "config.toml");
  }
  request.options.set("config", *path);
  // `init` is about to write the file.
  if (command.name == "init") return;
  if (must_exist || fs::exists(*path)) request.config = Config::load(*path);
}

std::string store_directory(const Request& request) {
  if (const auto directory = given(request.options, "store", "SLOTWISE_STORE")) return *directory;
  if (const auto configured = request.config.path("store")) return *configured;
  if (const auto directory = xdg_directory("XDG_DATA_HOME", ".local/share")) {
    return absolute_path(*directory);
  }
  throw UsageError("HOME is not set, so name the store with --store");
}

void make_paths_absolute(const Command& command, Request& request) {
  Options options;
  for (const auto& [name, value] : request.options.entries()) {
    const Option* option = find_option(command, name);
    const bool is_path = option != nullptr && option->kind == OptionKind::path;
    options.add(name, is_path ? absolute_path(value) : value);
  }
  request.options = std::move(options);
  if (!command.arguments.are_paths) return;
  for (std::string& path : request.arguments) path = absolute_path(path);
}

}  // namespace

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != 0 ? std::optional<std::string>(value) : std::nullopt;
}

void apply_settings(const Command& command, Request& request) {
  const auto now = request.options.text("now");
  request.now = now ? Zone().parse_option("now", *now) : system_now();
  make_paths_absolute(command, request);
  if (std::ranges::contains(kSelfContained, command.name)) return;
  read_config(command, request);
  request.options.set("store", store_directory(request));
}

}  // namespace slotwise::app
