#include "sim/validation.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/autoscaler.h"

namespace slotwise::sim {
namespace {

using Refusal = std::optional<std::string>;

Refusal edition_refusal(std::string_view edition) {
  if (edition == "STANDARD" || edition == "ENTERPRISE" || edition == "ENTERPRISE_PLUS") return {};
  return fmt::format("the edition must be STANDARD, ENTERPRISE or ENTERPRISE_PLUS, not '{}'",
                     edition);
}

Refusal size_refusal(std::string_view option, int64_t slots, bool any_step = false) {
  if (slots < 0 || slots > kMostSlots) {
    return fmt::format("{} must be from 0 to {}, not {}", option, kMostSlots, slots);
  }
  if (any_step || slots % kSlotStep == 0) return {};
  return fmt::format("{} must be a multiple of {}, not {}", option, kSlotStep, slots);
}

Refusal scaling_mode_refusal(const ReservationSettings& settings) {
  const std::string& mode = settings.scaling_mode;
  if (mode.empty() && settings.max_slots == 0) return {};
  if (mode.empty() || settings.max_slots == 0) return "max_slots and scaling_mode go together";
  if (mode != "AUTOSCALE_ONLY" && mode != "IDLE_SLOTS_ONLY" && mode != "ALL_SLOTS") {
    return fmt::format(
        "scaling_mode must be AUTOSCALE_ONLY, IDLE_SLOTS_ONLY or ALL_SLOTS, not '{}'", mode);
  }
  if (settings.autoscale_max_slots > 0) return "with max_slots, autoscale_max_slots must be 0";
  if (settings.max_slots <= settings.slot_capacity) return "max_slots must exceed slot_capacity";
  const bool must_ignore = mode == "AUTOSCALE_ONLY";
  if (settings.ignore_idle_slots == must_ignore) return {};
  return fmt::format("with scaling_mode {}, ignore_idle_slots must be {}", mode, must_ignore);
}

Refusal standard_refusal(const ReservationSettings& settings) {
  if (settings.slot_capacity > 0)
    return "Standard edition has no baseline: slot_capacity must be 0";
  if (std::max(settings.autoscale_max_slots, settings.max_slots) > kLargestStandardReservation) {
    return fmt::format("a Standard reservation has at most {} slots", kLargestStandardReservation);
  }
  if (settings.scaling_mode.empty() || settings.scaling_mode == "AUTOSCALE_ONLY") return {};
  return "Standard edition shares no idle slots, so its only scaling_mode is AUTOSCALE_ONLY";
}

}  // namespace

Refusal refusal(const ReservationSettings& settings, int64_t spare_committed_slots) {
  const bool committed = settings.slot_capacity <= spare_committed_slots;
  for (const Refusal& reason :
       {edition_refusal(settings.edition),
        settings.edition == "STANDARD" ? standard_refusal(settings) : Refusal(),
        size_refusal("slot_capacity", settings.slot_capacity, committed),
        size_refusal("autoscale_max_slots", settings.autoscale_max_slots),
        size_refusal("max_slots", settings.max_slots, true), scaling_mode_refusal(settings)}) {
    if (reason) return reason;
  }
  return {};
}

Refusal commitment_refusal(std::string_view edition, std::string_view plan, int64_t slot_count) {
  if (Refusal reason = edition_refusal(edition)) return reason;
  if (edition == "STANDARD") return "Standard edition has no commitments";
  if (plan != "ANNUAL" && plan != "THREE_YEAR") {
    return fmt::format("a commitment's plan must be ANNUAL or THREE_YEAR, not '{}'", plan);
  }
  if (slot_count < kSlotStep) return fmt::format("a commitment has at least {} slots", kSlotStep);
  return size_refusal("slot_count", slot_count);
}

Refusal name_refusal(std::string_view name) {
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_allowed = [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '-';
  };
  if (!name.empty() && name.size() <= 64 && is_letter(name.front()) && name.back() != '-' &&
      std::ranges::all_of(name, is_allowed)) {
    return {};
  }
  return "a reservation's name has up to 64 lower-case letters, digits and dashes, starts with a "
         "letter and does not end with a dash";
}

Refusal count_refusal(std::string_view edition, size_t reservations) {
  const size_t most = edition == "STANDARD" ? 10 : 200;
  if (reservations <= most) return {};
  return fmt::format("an admin project has at most {} {} reservations", most, edition);
}

}  // namespace slotwise::sim
