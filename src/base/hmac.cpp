#include "base/hmac.h"

#include <fmt/ranges.h>
#include <openssl/hmac.h>

#include <array>

#include "base/error.h"

namespace slotwise {

std::string hmac_hex(std::string_view key, std::string_view message) {
  std::array<unsigned char, 32> digest{};
  if (HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
           reinterpret_cast<const unsigned char*>(message.data()), message.size(), digest.data(),
           nullptr) == nullptr) {
    throw Error("OpenSSL cannot compute HMAC-SHA256");
  }
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace slotwise
