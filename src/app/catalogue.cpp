#include "app/catalogue.h"

namespace slotwise::app {

std::span<const Command> catalogue() {
  static const std::vector<Command> commands = [] {
    std::vector<Command> all;
    for (const auto part :
         {import_commands, sync_commands, report_commands, diagnose_commands, cost_commands,
          planner_commands, alert_commands, store_commands, backup_commands}) {
      for (Command& command : part()) all.push_back(std::move(command));
    }
    return all;
  }();
  return commands;
}

}  // namespace slotwise::app
