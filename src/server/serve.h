#pragma once

#include <vector>

#include "app/command.h"

namespace slotwise::server {

std::vector<app::Command> server_commands();  // serve and demo

}  // namespace slotwise::server
