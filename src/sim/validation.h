#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/capacity.h"

namespace slotwise::sim {

constexpr int64_t kLargestStandardReservation = 1600;
// Far beyond any regional quota. It keeps slot-ms within 32 bits.
constexpr int64_t kMostSlots = 2'000'000;

// Each gives the reason why BigQuery would refuse, or nothing if it would not.

// `spare_committed_slots` is what the pool's commitments leave after its other baselines.
std::optional<std::string> refusal(const ReservationSettings& settings,
                                   int64_t spare_committed_slots = 0);
std::optional<std::string> commitment_refusal(std::string_view edition, std::string_view plan,
                                              int64_t slot_count);
std::optional<std::string> name_refusal(std::string_view reservation_name);
// Of one edition in one admin project and location.
std::optional<std::string> count_refusal(std::string_view edition, size_t reservations);

}  // namespace slotwise::sim
