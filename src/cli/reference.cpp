// docs/reference.md.

#include <fmt/format.h>

#include <algorithm>

#include "app/runner.h"
#include "base/text.h"
#include "cli/commands.h"
#include "server/api.h"

namespace slotwise::cli {

namespace {

struct OptionGroup {
  std::string_view name;
  app::OptionList options;
};

std::vector<OptionGroup> shared_groups() {
  return {{"window", app::window_options()},
          {"filter", app::filter_options()},
          {"grouping", app::grouping_options()},
          {"paging", app::paging_options()}};
}

std::string table_row(std::string_view usage, std::string_view help) {
  return fmt::format("| `{}` | {} |\n", join(split(usage, '|'), "\\|"),
                     output::markdown_text(help));
}

std::string option_table(const app::OptionList& options, const app::Arguments& arguments = {}) {
  std::string rows;
  if (arguments.most > 0) rows = table_row(to_upper(arguments.name), arguments.help);
  for (const app::Option& option : options) {
    const bool repeats = option.kind == app::OptionKind::repeated;
    rows += table_row(trim(fmt::format("--{} {}", option.name, option.value_name)),
                      std::string(option.help) + (repeats ? " (repeatable)" : ""));
  }
  return rows.empty() ? "" : "\n| Option | Meaning |\n|---|---|\n" + rows;
}

// Removes the groups that `options` holds whole, and gives links to them.
std::vector<std::string> take_shared_groups(app::OptionList& options) {
  std::vector<std::string> links;
  for (const OptionGroup& group : shared_groups()) {
    const auto is_shared = [&](const app::Option& option) {
      return std::ranges::contains(group.options, option.help, &app::Option::help);
    };
    if (std::ranges::count_if(options, is_shared) != std::ssize(group.options)) continue;
    std::erase_if(options, is_shared);
    links.push_back(fmt::format("[{0}](#{0}-options)", group.name));
  }
  return links;
}

std::string command_section(const app::Command& command) {
  std::string text = fmt::format("\n### {}\n\n{}.", app::title(command), command.summary);
  if (const std::string path = server::api_path(command); !path.empty()) {
    text += fmt::format(" Also `GET {}`.", path);
  }
  app::OptionList options = command.options;
  if (const auto links = take_shared_groups(options); !links.empty()) {
    text += fmt::format(" Shared options: {}.", join(links, ", "));
  }
  return text + fmt::format("\n\n```sh\nslotwise {}\n```\n", command.example) +
         option_table(options, command.arguments);
}

}  // namespace

Answer reference(const Request& /*request*/) {
  std::string text =
      "# Command reference\n\n"
      "`./dev reference` writes this page from the program's own catalogue.\n\n"
      "Results go to stdout; progress, notes and errors to stderr. The exit code is 0, 1 on "
      "failure, 2 on wrong usage, and 3 when `check` finds an alert firing. Over HTTP, options are "
      "query parameters without the dashes, an argument is the parameter of its name in lower "
      "case, and the format is JSON unless `format` says otherwise. `/api/v1/openapi.json` "
      "describes the API.\n\n## Shared options\n\n### On every command\n" +
      option_table(app::common_options());
  for (const OptionGroup& group : shared_groups()) {
    text += fmt::format("\n### {}{} options\n{}", to_upper(group.name.substr(0, 1)),
                        group.name.substr(1), option_table(group.options));
  }
  for (const bool reports : {false, true}) {
    text += reports ? "\n## Reports\n" : "\n## Commands\n";
    for (const app::Command& command : all_commands()) {
      if ((command.route == app::Route::report) == reports) text += command_section(command);
    }
  }
  return {.text = text};
}

}  // namespace slotwise::cli
