#include "model/reservation_id.h"

#include <algorithm>

#include "base/text.h"

namespace slotwise {

std::string canonical_location(std::string_view location) {
  constexpr std::string_view kPrefix = "region-";
  std::string name = to_lower(trim(location));
  if (name.starts_with(kPrefix)) name.erase(0, kPrefix.size());
  return name == "us" || name == "eu" ? to_upper(name) : name;
}

std::optional<ReservationId> ReservationId::parse(std::string_view text) {
  // From the right, because a domain-scoped project ID holds a dot and a colon of its own.
  const size_t dot = text.rfind('.');
  if (dot == std::string_view::npos) return std::nullopt;
  const size_t colon = text.rfind(':', dot);
  if (colon == std::string_view::npos) return std::nullopt;
  std::string location = canonical_location(text.substr(colon + 1, dot - colon - 1));
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  if (location.empty() || std::ranges::any_of(location, is_control)) return std::nullopt;
  return ReservationId{std::string(text.substr(0, colon)), std::move(location),
                       std::string(text.substr(dot + 1))};
}

std::string ReservationId::text() const { return admin_project + ':' + location + '.' + name; }

std::string_view reservation_name(std::string_view reservation_id) {
  return reservation_id.substr(reservation_id.rfind('.') + 1);
}

}  // namespace slotwise
