#include "app/catalogue.h"

namespace slotwise::app {

std::vector<Command> report_commands() { return {}; }

}  // namespace slotwise::app
