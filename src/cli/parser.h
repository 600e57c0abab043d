#pragma once

#include <span>
#include <string>
#include <variant>

#include "app/command.h"

namespace slotwise::cli {

struct Invocation {
  const app::Command* command;
  Request request;
};

// A command to run, or the text that --help or --version asked for. Throws UsageError.
std::variant<Invocation, std::string> parse(std::span<const char* const> words);

}  // namespace slotwise::cli
