#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> store_commands() { return {}; }

}  // namespace slotwise::app
