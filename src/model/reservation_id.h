#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace slotwise {

// Google's free pool for load and extract jobs. It has no capacity record and no cost.
constexpr std::string_view kFreePipelinePool = "default-pipeline";

// "US" and "EU" are upper case, regions lower case. A "region-" prefix is dropped.
std::string canonical_location(std::string_view location);

// <admin project>:<location>.<name>
struct ReservationId {
  std::string admin_project;
  std::string location;
  std::string name;

  // Nothing for a bare name or the free pool. The location comes back canonical.
  static std::optional<ReservationId> parse(std::string_view text);
  std::string text() const;
};

// Whether a job's reservation ID names capacity that someone pays for.
inline bool is_reserved(std::string_view reservation_id) {
  return !reservation_id.empty() && reservation_id != kFreePipelinePool;
}

// The short name in a full ID; any other text unchanged.
std::string_view reservation_name(std::string_view reservation_id);

}  // namespace slotwise
