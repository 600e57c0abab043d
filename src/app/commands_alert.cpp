#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> alert_commands() { return {}; }

}  // namespace slotwise::app
