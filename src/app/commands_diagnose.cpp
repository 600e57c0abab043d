#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> diagnose_commands() { return {}; }

}  // namespace slotwise::app
