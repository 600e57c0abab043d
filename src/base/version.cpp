#include "base/version.h"

namespace slotwise {

std::string_view version() { return SLOTWISE_VERSION; }

}  // namespace slotwise
