#pragma once

#include <string>

#include "app/command.h"

namespace slotwise::server {

// Where the API offers a command; empty if it does not.
std::string api_path(const app::Command& command);
// Whether an option may come from the network, where nothing may name a file.
bool is_offered(const app::Option& option);

}  // namespace slotwise::server
