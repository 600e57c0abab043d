#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace slotwise::server {

// An IP address, or a range of them such as 35.191.0.0/16.
class Network {
 public:
  static std::optional<Network> parse(std::string_view text);
  bool contains(std::string_view address) const;

 private:
  std::array<uint8_t, 16> bytes_{};  // IPv4 is mapped into IPv6
  unsigned prefix_bits_ = 128;
};

bool is_loopback(std::string_view host);

// HOST:PORT as in a URL, with an IPv6 address in brackets.
struct HostAndPort {
  std::string host;  // in lower case, without brackets
  std::optional<uint16_t> port;

  static HostAndPort parse(std::string_view text);
};

}  // namespace slotwise::server
