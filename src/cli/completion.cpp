// Each script offers the words that may follow a command, and otherwise the shell's file names.

#include "app/runner.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"

namespace slotwise::cli {

namespace {

constexpr std::string_view kBash = R"sh(_slotwise() {{
  local offered typed="${{COMP_WORDS[*]:1:COMP_CWORD-1}} "
  case $typed in
{}  esac
  COMPREPLY=($(compgen -W "$offered" -- "${{COMP_WORDS[COMP_CWORD]}}"))
  [[ $COMP_CWORD = 1 || $typed = "report " || ${{COMP_WORDS[COMP_CWORD]}} = -* ]] || COMPREPLY=()
}}
complete -o default -F _slotwise slotwise
)sh";

constexpr std::string_view kZsh = R"sh(#compdef slotwise
local offered typed="${{words[2,CURRENT-1]}} "
case $typed in
{}esac
if [[ $CURRENT = 2 || $typed = "report " || $PREFIX = -* ]]; then compadd -- ${{=offered}}; else _files; fi
)sh";

std::string names(bool of_reports) {
  std::vector<std::string_view> found;
  for (const app::Command& command : all_commands()) {
    if ((command.route == app::Route::report) == of_reports) found.push_back(command.name);
  }
  return join(found, " ");
}

// The arms of a `case` on the words typed so far.
std::string shell_cases() {
  std::string cases =
      fmt::format("    ' ') offered='report {} --help --version' ;;\n", names(false));
  cases += fmt::format("    'report ') offered='{}' ;;\n", names(true));
  for (const app::Command& command : all_commands()) {
    cases += fmt::format("    '{} '*) offered='--help", app::title(command));
    for (const app::Option& option : all_options(command)) cases.append(" --").append(option.name);
    cases += "' ;;\n";
  }
  return cases;
}

std::string fish_script() {
  std::string script = fmt::format(
      "function __slotwise_after\n"
      "  string match -q -- \"$argv\" (string join ' ' -- (commandline -opc)[2..] '' '')\n"
      "end\n"
      "complete -c slotwise -f -n __fish_use_subcommand -a 'report {}'\n"
      "complete -c slotwise -f -n '__slotwise_after \"report  \"' -a '{}'\n",
      names(false), names(true));
  for (const app::Command& command : all_commands()) {
    script += fmt::format("complete -c slotwise -n '__slotwise_after \"{} *\"' -l help",
                          app::title(command));
    for (const app::Option& option : all_options(command))
      script.append(" -l ").append(option.name);
    script += '\n';
  }
  return script;
}

}  // namespace

Answer completion(const Request& request) {
  const std::string& shell = request.arguments.front();
  if (shell == "bash") return {.text = fmt::format(kBash, shell_cases())};
  if (shell == "zsh") return {.text = fmt::format(kZsh, shell_cases())};
  if (shell == "fish") return {.text = fish_script()};
  throw UsageError("there is no completion for '{}'; choose from bash, zsh, fish", shell);
}

}  // namespace slotwise::cli
