#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> import_commands() { return {}; }

}  // namespace slotwise::app
