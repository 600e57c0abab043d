#pragma once

#include <functional>
#include <string_view>

#include "app/command.h"
#include "output/format.h"

namespace slotwise::app {

const Command* find_command(std::string_view name, bool is_report);
const Option* find_option(const Command& command, std::string_view name);
std::string title(const Command& command);  // "report daily" or "import"

// Those that every command takes.
const OptionList& common_options();

// Throws UsageError for an option or a number of arguments that the command does not take.
void validate(const Command& command, const Request& request);

// --format, or `usual` where it is missing or is one of the command's own.
output::Format chosen_format(const Command& command, const Options& options, output::Format usual);

// Throws once the work is no longer wanted. It is called from another thread.
using StopCheck = std::function<void()>;

// `store` may be null for a command that needs none. When `stop_check` throws, queries are
// interrupted, Request::progress throws, and this throws what `stop_check` did.
Answer run(const Command& command, store::Store* store, Request request,
           const StopCheck& stop_check);

// What a command leaves on stdout and stderr.
struct Outcome {
  output::Rendered printed;
  int exit_code = 0;
};

Outcome outcome_of(const Command& command, const Options& options, const Answer& answer);
Outcome outcome_of(const std::exception& failure);

}  // namespace slotwise::app
