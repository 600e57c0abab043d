#pragma once

#include "app/command.h"

namespace slotwise::app {

std::optional<std::string> environment_variable(const char* name);  // nothing if it is empty

// Completes a request from the command line with what lies around it: it reads the configuration
// and the clock, sets the options `store` and `config`, and makes every path absolute.
void apply_settings(const Command& command, Request& request);

}  // namespace slotwise::app
