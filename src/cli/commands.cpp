#include "cli/commands.h"

#include <algorithm>

#include "app/catalogue.h"
#include "app/runner.h"
#include "server/serve.h"

namespace slotwise::cli {

std::span<const app::Command> all_commands() {
  static const std::vector<app::Command> commands = [] {
    std::vector<app::Command> all = server::server_commands();
    all.insert(all.end(), app::catalogue().begin(), app::catalogue().end());
    all.push_back({.name = "completion",
                   .route = app::Route::cli_only,
                   .summary = "Print the completion script of a shell",
                   .example = "completion bash",
                   .run = completion,
                   .arguments = {"shell", "bash, zsh or fish", 1, 1}});
    all.push_back({"reference", app::Route::cli_only, "Print every command and option, as Markdown",
                   "reference", reference});
    return all;
  }();
  return commands;
}

app::OptionList all_options(const app::Command& command) {
  app::OptionList options;
  for (const app::Option& option : command.options + app::common_options()) {
    if (!std::ranges::contains(options, option.name, &app::Option::name)) options.push_back(option);
  }
  return options;
}

}  // namespace slotwise::cli
