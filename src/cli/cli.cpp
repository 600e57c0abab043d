#include "cli/cli.h"

#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include "app/catalogue.h"
#include "app/runner.h"
#include "app/settings.h"
#include "base/error.h"
#include "cli/parser.h"
#include "cli/progress.h"
#include "server/serve.h"
#include "server/signals.h"

namespace slotwise::cli {

namespace {

void print(std::string_view result) {
  const bool is_written = std::fwrite(result.data(), 1, result.size(), stdout) == result.size() &&
                          std::fflush(stdout) == 0;
  // A reader such as `head` may leave early.
  if (!is_written && errno != EPIPE) throw Error("cannot write the result: {}", strerror(errno));
}

int run_command(const app::Command& command, Request request) {
  app::validate(command, request);
  app::apply_settings(command, request);
  ProgressLine progress;
  request.progress = [&](std::string_view activity, std::optional<double> fraction) {
    progress.show(activity, fraction);
  };
  server::catch_stop_signals();
  std::unique_ptr<store::Store> store;
  const auto access = std::holds_alternative<app::Writes>(command.run) ? store::Access::write
                                                                       : store::Access::read;
  while (!std::holds_alternative<app::NeedsNoStore>(command.run) &&
         !(store = store::Store::try_open(*request.options.text("store"), access))) {
    server::throw_if_stop_requested();
    request.progress("Waiting for another command to finish with the store", std::nullopt);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  const Answer answer = app::run(command, store.get(), request, server::throw_if_stop_requested);
  store.reset();
  progress.clear();
  const auto rendered =
      output::render(answer, app::chosen_format(command, request.options, output::Format::table));
  print(rendered.result);
  std::fputs(rendered.notes.c_str(), stderr);
  return answer.exit_code;
}

int fail(int exit_code, const std::exception& error) {
  std::fputs(("slotwise: " + output::printable_lines(error.what()) + "\n").c_str(), stderr);
  return exit_code;
}

}  // namespace

int run(std::span<const char* const> words) {
  // Whatever is created, be it a store, a backup or a configuration, is private to its owner.
  umask(S_IRWXG | S_IRWXO);
  // A closed pipe and a file past its size limit become errors that can be reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    std::vector<app::Command> commands = server::server_commands();
    commands.insert(commands.end(), app::catalogue().begin(), app::catalogue().end());
    auto parsed = parse(commands, words);
    if (auto* asked = std::get_if<Invocation>(&parsed)) {
      return run_command(*asked->command, std::move(asked->request));
    }
    print(std::get<std::string>(parsed));
    return 0;
  } catch (const UsageError& error) {
    return fail(2, error);
  } catch (const std::exception& error) {
    return fail(1, error);
  }
}

}  // namespace slotwise::cli
