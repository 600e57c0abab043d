#include "server/address.h"

#include <arpa/inet.h>

#include "base/text.h"

namespace slotwise::server {

std::optional<Network> Network::parse(std::string_view text) {
  const auto parts = split(text, '/');
  const bool is_v4 = !text.contains(':');
  const unsigned width = is_v4 ? 32 : 128;
  const auto prefix = parts.size() == 2 ? parse_number<unsigned>(parts[1]) : width;
  const std::string address = (is_v4 ? "::ffff:" : "") + std::string(parts[0]);
  Network network;
  if (parts.size() > 2 || !prefix || *prefix > width || (is_v4 && !address.contains('.')) ||
      inet_pton(AF_INET6, address.c_str(), network.bytes_.data()) != 1) {
    return std::nullopt;
  }
  network.prefix_bits_ = *prefix + 128 - width;
  return network;
}

bool Network::contains(std::string_view address) const {
  const auto other = address.contains('/') ? std::nullopt : parse(address);
  if (!other) return false;
  for (unsigned bit = 0; bit < prefix_bits_; ++bit) {
    if (((bytes_.at(bit / 8) ^ other->bytes_.at(bit / 8)) & 0x80 >> bit % 8) != 0) return false;
  }
  return true;
}

bool is_loopback(std::string_view host) {
  return host == "localhost" || Network::parse("127.0.0.0/8")->contains(host) ||
         Network::parse("::1")->contains(host);
}

HostAndPort HostAndPort::parse(std::string_view text) {
  const size_t colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (colon == std::string_view::npos) return {to_lower(host)};
  return {to_lower(host), parse_number<uint16_t>(text.substr(colon + 1))};
}

}  // namespace slotwise::server
