#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> cost_commands() { return {}; }

}  // namespace slotwise::app
