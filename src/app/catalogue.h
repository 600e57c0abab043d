#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "app/command.h"

namespace slotwise::app {

// Everything that can be asked, for the CLI, the API and the reference page alike.
std::span<const Command> catalogue();

// Its parts, each in commands_<part>.cpp.
std::vector<Command> report_commands();
std::vector<Command> import_commands();
std::vector<Command> sync_commands();
std::vector<Command> diagnose_commands();
std::vector<Command> cost_commands();
std::vector<Command> planner_commands();
std::vector<Command> store_commands();
std::vector<Command> backup_commands();
std::vector<Command> alert_commands();

}  // namespace slotwise::app
