#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> planner_commands() { return {}; }

}  // namespace slotwise::app
