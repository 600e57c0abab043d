#include "cli/cli.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "app/runner.h"
#include "app/settings.h"
#include "base/error.h"
#include "base/memory.h"
#include "cli/parser.h"
#include "cli/progress.h"
#include "server/handover_client.h"
#include "server/signals.h"

namespace slotwise::cli {

namespace {

int print(const app::Outcome& outcome) {
  const std::string& result = outcome.printed.result;
  const bool is_written = std::fwrite(result.data(), 1, result.size(), stdout) == result.size() &&
                          std::fflush(stdout) == 0;
  // A reader such as `head` may leave early.
  if (!is_written && errno != EPIPE) throw Error("cannot write the result: {}", strerror(errno));
  std::fputs(outcome.printed.notes.c_str(), stderr);
  return outcome.exit_code;
}

void fit_to_terminal(const app::Command& command, Options& options) {
  winsize screen{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen) != 0 ||
      options.text("format").value_or("table") != "table")
    return;
  if (!options.has("width")) options.set("width", fmt::to_string(screen.ws_col));
  // A million jobs would take long to format, and nobody reads them on a screen.
  if (app::find_option(command, "limit") != nullptr && !options.has("limit"))
    options.set("limit", "1000");
}

app::Outcome run_command(const app::Command& command, Request request) {
  app::validate(command, request);
  app::apply_settings(command, request);
  fit_to_terminal(command, request.options);
  ProgressLine progress;
  request.progress = [&](std::string_view activity, std::optional<double> fraction) {
    progress.show(activity, fraction);
  };
  server::catch_stop_signals();
  return server::run_where_the_store_is(command, request);
}

}  // namespace

int run(std::span<const char* const> words) {
  // Whatever is created, be it a store, a backup or a configuration, is private to its owner.
  umask(S_IRWXG | S_IRWXO);
  // A closed pipe and a file past its size limit become errors that can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  limit_spare_memory(256);  // a command soon ends, and a server sets its own
  try {
    auto parsed = parse(words);
    if (auto* asked = std::get_if<Invocation>(&parsed)) {
      return print(run_command(*asked->command, std::move(asked->request)));
    }
    return print({{std::get<std::string>(parsed)}});
  } catch (const std::exception& error) {
    const app::Outcome failure = app::outcome_of(error);
    std::fputs(failure.printed.notes.c_str(), stderr);
    return failure.exit_code;
  }
}

}  // namespace slotwise::cli
