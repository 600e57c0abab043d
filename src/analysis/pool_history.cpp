#include "analysis/pool_history.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "model/reservation_id.h"

namespace slotwise::analysis {
namespace {

constexpr std::string_view kFluidKey = "replay.fluid_reservations";
constexpr std::string_view kFairnessKey = "replay.reservation_fairness";

sim::PoolSettings settings_at(const CapacityHistory& capacity, const PoolHistory& history,
                              Second time, std::optional<bool> fairness,
                              const std::set<std::string>& fluid_ids) {
  sim::PoolSettings pool{.committed_slots = capacity.committed_slots(history.pool, time)};
  bool needs_fairness = false;
  for (const ReservationHistory* reservation : history.reservations) {
    const ReservationSettings* settings = reservation->settings_at(time);
    if (settings == nullptr || settings->edition != history.pool.edition) {
      pool.reservations.push_back({.exists = false});
      continue;
    }
    pool.reservations.push_back({*settings, fluid_ids.contains(reservation->id)});
    needs_fairness |= !settings->group.empty() || !settings->scaling_mode.empty();
  }
  pool.reservation_fairness = fairness.value_or(needs_fairness);
  return pool;
}

}  // namespace

ProjectOptions::ProjectOptions(const CapacityHistory& capacity, const Config& config)
    : capacity_(&capacity), config_(config) {}

const std::string* ProjectOptions::recorded(const Pool& pool, std::string_view name) const {
  for (const ProjectOption& option : capacity_->project_options) {
    if (option.name == name && option.admin_project == pool.admin_project &&
        option.location == pool.location) {
      return &option.value;
    }
  }
  return nullptr;
}

std::optional<std::vector<std::string>> ProjectOptions::fluid_list(const Pool& pool) const {
  std::vector<std::string> names;
  if (const std::string* list = recorded(pool, kFluidScalingOption)) {
    for (const std::string_view name : split(*list, ',')) {
      if (!trim(name).empty()) names.emplace_back(trim(name));
    }
    return names;
  }
  if (!config_.has(kFluidKey)) return std::nullopt;
  for (const std::string& entry : config_.texts(kFluidKey)) {
    const ReservationId id = ReservationId::parse(entry).value_or(
        ReservationId{pool.admin_project, pool.location, entry});
    if (id.admin_project == pool.admin_project && id.location == pool.location &&
        capacity_->find(id.text()) != nullptr) {
      names.push_back(id.name);
    }
  }
  return names;
}

std::optional<bool> ProjectOptions::reservation_fairness(const Pool& pool) const {
  const std::string* value = recorded(pool, kFairnessOption);
  return value != nullptr ? to_lower(*value) == "true" : config_.flag(kFairnessKey);
}

std::set<std::string> ProjectOptions::fluid_reservation_ids() const {
  std::set<std::string> ids;
  for (const ReservationHistory& reservation : capacity_->reservations) {
    const auto names = fluid_list({reservation.admin_project, reservation.location});
    if (names && std::ranges::contains(*names, reservation.name)) ids.insert(reservation.id);
  }
  return ids;
}

std::string ProjectOptions::fingerprint() const {
  return config_.text(kFairnessKey).value_or("") + "/" + join(config_.texts(kFluidKey), ",");
}

std::vector<PoolHistory> pool_histories(const CapacityHistory& capacity, Window window,
                                        const ProjectOptions& options,
                                        const std::set<std::string>& fluid_ids) {
  std::map<Pool, std::vector<const ReservationHistory*>> members;
  for (const ReservationHistory& reservation : capacity.reservations) {
    for (const SettingSpan& span : reservation.spans) {
      if (span.window.clip(window).empty()) continue;
      auto& others = members[reservation.pool(span.settings)];
      if (others.empty() || others.back() != &reservation) others.push_back(&reservation);
    }
  }
  for (const CommitmentSpan& span : capacity.commitments) {
    if (!span.window.clip(window).empty()) members[span.pool];
  }

  const std::vector<Window> steady = capacity.steady_stretches(window);
  std::vector<PoolHistory> histories;
  for (const auto& [pool, reservations] : members) {
    PoolHistory& history = histories.emplace_back(pool, reservations);
    const std::optional<bool> fairness = options.reservation_fairness(pool);
    for (const Window stretch : steady) {
      history.stretches.push_back(
          {stretch, std::make_shared<sim::PoolSettings>(
                        settings_at(capacity, history, stretch.from, fairness, fluid_ids))});
    }
  }
  return histories;
}

}  // namespace slotwise::analysis
