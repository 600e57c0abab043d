#pragma once

#include <string_view>

namespace slotwise {

std::string_view version();

}  // namespace slotwise
