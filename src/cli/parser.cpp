#include "cli/parser.h"

#include <CLI/CLI.hpp>

#include "app/runner.h"
#include "base/error.h"
#include "base/text.h"
#include "base/version.h"
#include "cli/commands.h"

namespace slotwise::cli {

namespace {

void declare_options(CLI::App& parser, const app::OptionList& options) {
  for (const app::Option& option : options) {
    const std::string name = "--" + std::string(option.name);
    const std::string help(option.help);
    if (option.kind == app::OptionKind::flag) {
      parser.add_flag(name, help);
    } else {
      parser.add_option(name, help)->type_name(std::string(option.value_name))->take_all();
    }
  }
}

void declare(CLI::App& parser, const app::Command& command) {
  parser.footer(fmt::format("Example:\n  slotwise {}", command.example));
  declare_options(parser, all_options(command));
  if (command.arguments.most == 0) return;
  parser.add_option(to_upper(command.arguments.name))
      ->description(std::string(command.arguments.help))
      ->option_text(" ")
      ->expected(1, -1)
      ->allow_extra_args();
}

void collect(const CLI::App& parser, Request& request) {
  for (const CLI::Option* option : parser.get_options()) {
    for (const std::string& value : option->results()) {
      if (option->get_positional()) {
        request.arguments.push_back(value);
      } else {
        request.options.add(option->get_single_name(), value);
      }
    }
  }
}

const CLI::App& innermost(const CLI::App& root) {
  const CLI::App* parser = &root;
  while (!parser->get_subcommands().empty()) parser = parser->get_subcommands().front();
  return *parser;
}

[[noreturn]] void refuse(const CLI::App& root, const CLI::ParseError& error) {
  const CLI::App& parser = innermost(root);
  const bool is_nested = parser.get_parent() != nullptr && parser.get_parent() != &root;
  const std::string path =
      &parser == &root ? "" : (is_nested ? " report " : " ") + parser.get_name();
  const auto unknown = root.remaining(true);
  std::vector<std::string> choices;
  for (const CLI::App* choice : parser.get_subcommands({})) choices.push_back(choice->get_name());
  std::string problem = unknown.empty() ? error.what() : "unexpected '" + unknown.front() + "'";
  if (&parser == &root && !unknown.empty() && app::find_command(unknown.front(), true) != nullptr) {
    problem += "; it is a report: slotwise report " + unknown.front();
  } else if (!choices.empty()) {
    problem += "; choose from " + join(choices, ", ");
  }
  throw UsageError("{}\nSee 'slotwise{} --help'.", problem, path);
}

}  // namespace

std::variant<Invocation, std::string> parse(std::span<const char* const> words) {
  CLI::App root("Slotwise monitors BigQuery slots and plans capacity.", "slotwise");
  root.get_formatter()->enable_footer_formatting(false);
  root.get_formatter()->right_column_width(68);
  root.set_version_flag("--version", fmt::format("slotwise {}", version()));
  root.require_subcommand(1);
  root.footer("Example:\n  slotwise demo");
  declare_options(root, app::common_options());
  CLI::App& reports = *root.add_subcommand("report", "Print a report")->require_subcommand(1);
  reports.footer("Example:\n  slotwise report daily --last 7d");
  declare_options(reports, app::common_options());

  Invocation invocation{};
  for (const app::Command& command : all_commands()) {
    CLI::App& parent = command.route == app::Route::report ? reports : root;
    CLI::App* parser =
        parent.add_subcommand(std::string(command.name), std::string(command.summary));
    // Declaring only the chosen command's options keeps the start quick.
    parser->preparse_callback([parser, &command, &invocation](size_t) {
      invocation.command = &command;
      declare(*parser, command);
    });
  }
  try {
    root.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::CallForVersion& asked) {
    return std::string(asked.what()) + "\n";
  } catch (const CLI::CallForHelp&) {
    return root.help();
  } catch (const CLI::ParseError& error) {
    refuse(root, error);
  }
  collect(root, invocation.request);
  collect(reports, invocation.request);
  collect(innermost(root), invocation.request);
  return invocation;
}

}  // namespace slotwise::cli
