#pragma once

#include <optional>
#include <string_view>

#include "base/text.h"

namespace slotwise::ingest {

// projects/P/locations/L/ and then reservations/R, reservations/R/assignments/A or
// capacityCommitments/C, as the Reservation API names things.
struct ResourceName {
  std::string_view project;
  std::string_view location;
  std::string_view reservation;
  std::string_view assignment;
  std::string_view commitment;

  static std::optional<ResourceName> parse(std::string_view text) {
    if (!text.starts_with("projects/")) return std::nullopt;
    const auto parts = split(text, '/');
    if (parts.size() < 6 || parts[2] != "locations") return std::nullopt;
    ResourceName name{parts[1], parts[3]};
    if (parts[4] == "reservations") name.reservation = parts[5];
    if (parts[4] == "capacityCommitments") name.commitment = parts[5];
    if (parts.size() == 8 && parts[6] == "assignments") name.assignment = parts[7];
    if (name.reservation.empty() && name.commitment.empty()) return std::nullopt;
    return name;
  }
};

}  // namespace slotwise::ingest
