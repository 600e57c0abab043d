#pragma once

#include <span>
#include <string>

#include "app/command.h"

namespace slotwise::cli {

// The catalogue, with the commands that serve it and those that describe it.
std::span<const app::Command> all_commands();

// The command's own options, then the common ones that it does not redefine.
app::OptionList all_options(const app::Command& command);

Answer completion(const Request& request);
Answer reference(const Request& request);

}  // namespace slotwise::cli
