#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> sync_commands() { return {}; }

}  // namespace slotwise::app
