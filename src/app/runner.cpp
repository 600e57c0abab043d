#include "app/runner.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "app/catalogue.h"
#include "app/paging.h"
#include "base/error.h"
#include "base/text.h"

namespace slotwise::app {

namespace {

// Polls a StopCheck while a command runs.
class Watchdog {
 public:
  Watchdog(const StopCheck& stop_check, store::Connection* connection)
      : thread_([this, &stop_check, connection](const std::stop_token& finished) {
          watch(finished, stop_check, connection);
        }) {}

  void throw_if_stopped() const {
    if (stopped_) std::rethrow_exception(reason_);
  }

 private:
  void watch(const std::stop_token& finished, const StopCheck& stop_check,
             store::Connection* connection) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, finished, std::chrono::milliseconds(50),
                           [&] { return finished.stop_requested(); })) {
      try {
        if (!stopped_) stop_check();
      } catch (...) {
        reason_ = std::current_exception();
        stopped_ = true;
      }
      // Again on every round, because an interrupt ends only the statement that is running.
      if (stopped_ && connection != nullptr) connection->interrupt();
    }
  }

  std::exception_ptr reason_;
  std::atomic<bool> stopped_ = false;
  std::jthread thread_;
};

Answer call(const Command& command, store::Store* store, store::Reader* reader,
            const Request& request) {
  if (const auto* reads = std::get_if<Reads>(&command.run)) return (*reads)(*reader, request);
  if (const auto* writes = std::get_if<Writes>(&command.run)) return (*writes)(*store, request);
  return std::get<NeedsNoStore>(command.run)(request);
}

void validate_arguments(const Command& command, const std::vector<std::string>& given) {
  const Arguments& wanted = command.arguments;
  if (given.size() > wanted.most) {
    throw UsageError("{}: unexpected argument '{}'", title(command), given[wanted.most]);
  }
  if (given.size() < wanted.least) {
    throw UsageError("{} needs {} more {}, as in: slotwise {}", title(command),
                     wanted.least - given.size(), to_upper(wanted.name), command.example);
  }
}

Answer only_section(Answer answer, const Command& command, std::string_view name) {
  const auto section = std::ranges::find(answer.sections, name, &Section::name);
  if (section == answer.sections.end() || !std::holds_alternative<Table>(section->content)) {
    throw UsageError("--section: this answer of {} has no list '{}'", title(command), name);
  }
  return {.table = std::move(std::get<Table>(section->content)), .notes = std::move(answer.notes)};
}

}  // namespace

const Command* find_command(std::string_view name, bool is_report) {
  for (const Command& command : catalogue()) {
    if (command.name == name && (command.route == Route::report) == is_report) return &command;
  }
  return nullptr;
}

const Option* find_option(const Command& command, std::string_view name) {
  const auto found = std::ranges::find(command.options, name, &Option::name);
  return found == command.options.end() ? nullptr : &*found;
}

std::string title(const Command& command) {
  return (command.route == Route::report ? "report " : "") + std::string(command.name);
}

const OptionList& common_options() {
  static const OptionList options = {
      {"store", "DIR", "The store (default $SLOTWISE_STORE, else ~/.local/share/slotwise)"},
      {"config", "FILE",
       "The configuration (default $SLOTWISE_CONFIG, else ~/.config/slotwise/config.toml)"},
      {"now", "TIME", "Pin the clock"},
      {"format", "FORMAT", "table (the default), csv, json or markdown"},
      {"section", "NAME", "Give only this list of the answer, such as a job's stages"},
      {"width", "N", "Fit a table to N characters (default: the terminal's width; 0 is no limit)"},
  };
  return options;
}

void validate(const Command& command, const Request& request) {
  for (const auto& [name, value] : request.options.entries()) {
    if (find_option(command, name) == nullptr &&
        !std::ranges::contains(common_options(), name, &Option::name)) {
      throw UsageError("{} has no option '{}'", title(command), name);
    }
  }
  validate_arguments(command, request.arguments);
  // Mistakes in these would otherwise show only after the work is done.
  request.options.count("limit");
  request.options.count("offset");
  request.options.count("width");
  chosen_format(command, request.options, output::Format::table);
}

output::Format chosen_format(const Command& command, const Options& options, output::Format usual) {
  const auto name = options.text("format");
  if (!name) return usual;
  if (const auto format = output::parse_format(*name)) return *format;
  if (find_option(command, "format") != nullptr) return usual;
  throw UsageError("--format: '{}' is not table, csv, json or markdown", *name);
}

Answer run(const Command& command, store::Store* store, Request request,
           const StopCheck& stop_check) {
  validate(command, request);
  stop_check();
  std::optional<store::Reader> reader;
  if (std::holds_alternative<Reads>(command.run)) reader.emplace(*store);
  store::Reader* const reading = reader ? &*reader : nullptr;
  const Watchdog watchdog(stop_check, reading);
  request.progress = [&watchdog, show = std::move(request.progress)](
                         std::string_view activity, std::optional<double> fraction) {
    watchdog.throw_if_stopped();
    show(activity, fraction);
  };
  Answer answer;
  try {
    answer = call(command, store, reading, request);
  } catch (const Error&) {
    // An interrupted query does not say why it was.
    if (reader) watchdog.throw_if_stopped();
    throw;
  }
  if (!answer.text.empty()) return answer;
  const auto format = request.options.text("format");
  if (format && !output::parse_format(*format)) {
    throw UsageError("--format: {} cannot write '{}'", title(command), *format);
  }
  if (const auto section = request.options.text("section")) {
    answer = only_section(std::move(answer), command, *section);
  }
  if (!answer.paged) sort_and_page(answer, request.options);
  return answer;
}

Outcome outcome_of(const Command& command, const Options& options, const Answer& answer) {
  return {output::render(answer, chosen_format(command, options, output::Format::table),
                         options.count("width").value_or(0)),
          answer.exit_code};
}

Outcome outcome_of(const std::exception& failure) {
  return {{.notes = "slotwise: " + output::printable_lines(failure.what()) + "\n"},
          dynamic_cast<const UsageError*>(&failure) != nullptr ? 2 : 1};
}

}  // namespace slotwise::app
