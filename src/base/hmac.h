#pragma once

#include <string>
#include <string_view>

namespace slotwise {

// HMAC-SHA256, as 64 hex digits in lower case.
std::string hmac_hex(std::string_view key, std::string_view message);

}  // namespace slotwise
