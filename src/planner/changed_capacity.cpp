#include "planner/changed_capacity.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/reservation_id.h"
#include "sim/validation.h"

namespace slotwise::planner {
namespace {

using OptionTexts = std::map<std::string, std::string>;

std::string text_or(const OptionTexts& options, const std::string& name, const std::string& usual) {
  const auto found = options.find(name);
  return found != options.end() ? found->second : usual;
}

void refuse_if(const std::optional<std::string>& reason, std::string_view what) {
  if (reason) throw UsageError("BigQuery would refuse {}: {}", what, *reason);
}

std::string features_lost(std::string_view from, std::string_view to) {
  std::vector<std::string> lost;
  if (from == "ENTERPRISE_PLUS" && to != from) {
    lost.emplace_back("managed disaster recovery and compliance controls");
  }
  if (to == "STANDARD" && from != to) {
    lost.emplace_back(
        "BigQuery ML, BI Engine, continuous queries, row and column security, baselines, "
        "commitments, idle slots, the concurrency target, and assignments of folders, "
        "organizations and job types other than QUERY and PIPELINE");
  }
  return join(lost, "; ");
}

}  // namespace

ChangedCapacity::ChangedCapacity(const analysis::Selection& selection, const Scenario& scenario)
    : history(selection.capacity()),
      selection_(&selection),
      project_options_(selection.capacity(), selection.request().config) {
  fluid_ids = project_options_.fluid_reservation_ids();
  std::map<std::string, OptionTexts> by_id;
  for (const auto& [name, options] : scenario.new_reservations) {
    std::optional<ReservationId> id = ReservationId::parse(name);
    if (!id) {
      const Pool pool = only_pool({}, fmt::format("name it ADMIN_PROJECT:LOCATION.{}", name));
      id = {pool.admin_project, pool.location, name};
    }
    refuse_if(sim::name_refusal(id->name), name);
    if (history.find(id->text()) != nullptr) throw UsageError("{} already exists", id->text());
    add_reservation(id->text());
    new_ids_[id->text()] = new_ids_[id->name] = id->text();
    by_id[id->text()] = options;
  }
  for (const auto& [name, options] : scenario.reservations) {
    for (const auto& [option, value] : options) by_id[resolve(name)][option] = value;
  }
  for (const auto& [id, options] : by_id) change_reservation(id, options);
  for (const auto& [id, options] : scenario.commitments) change_commitment(id, options);
  for (const auto& [id, options] : by_id) {
    for (const SettingSpan& span : history.find(id)->spans) validate(*history.find(id), span);
  }
  std::ranges::sort(notes);
  notes.erase(std::ranges::unique(notes).begin(), notes.end());
}

std::string ChangedCapacity::resolve(const std::string& name) const {
  const auto added = new_ids_.find(name);
  return added != new_ids_.end() ? added->second : known_reservation(selection_->reader(), name);
}

// The pool of the reservations that fit what is given. If they differ in edition, it is ENTERPRISE.
Pool ChangedCapacity::only_pool(const OptionTexts& given, std::string_view remedy) const {
  std::set<Pool> pools;
  std::set<std::string> editions;
  for (const ReservationHistory& reservation : history.reservations) {
    const Pool pool{text_or(given, "admin_project", reservation.admin_project),
                    canonical_location(text_or(given, "location", reservation.location))};
    if (pool.admin_project != reservation.admin_project || pool.location != reservation.location ||
        reservation.spans.empty()) {
      continue;
    }
    pools.insert(pool);
    editions.insert(reservation.spans.back().settings.edition);
  }
  if (pools.size() != 1) {
    throw UsageError("the store has {} admin projects and locations that fit, so {}", pools.size(),
                     remedy);
  }
  Pool pool = *pools.begin();
  pool.edition =
      to_upper(text_or(given, "edition", editions.size() == 1 ? *editions.begin() : "ENTERPRISE"));
  return pool;
}

void ChangedCapacity::add_reservation(const std::string& id) {
  const std::optional<ReservationId> parts = ReservationId::parse(id);
  if (!parts) throw UsageError("{} is not a reservation with settings of its own", id);
  const auto place =
      std::ranges::lower_bound(history.reservations, id, {}, &ReservationHistory::id);
  history.reservations.insert(
      place, {id, parts->admin_project, parts->location, parts->name, {{kAllTime}}});
}

void ChangedCapacity::change_reservation(const std::string& id, const OptionTexts& options) {
  if (history.find(id) == nullptr) {
    add_reservation(id);
    notes.push_back(fmt::format(
        "No settings of {} are stored, so those that are not set are BigQuery's defaults.", id));
  }
  ReservationHistory& reservation =
      *std::ranges::find(history.reservations, id, &ReservationHistory::id);
  if (std::ranges::none_of(reservation.spans, [&](const SettingSpan& span) {
        return !span.window.clip(selection_->window).empty();
      })) {
    throw UsageError("{} has no settings within the window, so there are none to change", id);
  }
  for (SettingSpan& span : reservation.spans) {
    sim::Reservation changed{span.settings, fluid_ids.contains(id)};
    set_options(changed, reservation.name, options);
    span.settings = changed.settings;
    fluid_ids.erase(id);
    if (changed.fluid) fluid_ids.insert(id);
  }
}

void ChangedCapacity::change_commitment(const std::string& id, const OptionTexts& options) {
  const bool is_new = id.starts_with("new");
  for (const auto& [option, value] : options) {
    const bool places = option == "admin_project" || option == "location" || option == "edition";
    if (option == "slot_count" || option == "plan" || (is_new && places)) continue;
    throw UsageError(
        "commitment {} has no option '{}'. Use slot_count or plan, and for a new one also "
        "admin_project, location or edition",
        id, option);
  }
  if (is_new) {
    history.commitments.push_back(
        {id, only_pool(options, "give the commitment's admin_project and location"), kAllTime, 0,
         "ANNUAL"});
  } else if (!std::ranges::contains(history.commitments, id, &CommitmentSpan::id)) {
    throw UsageError("no commitment has the ID '{}'; an ID that starts with 'new' adds one", id);
  }
  for (CommitmentSpan& span : history.commitments) {
    if (span.id != id) continue;
    span.slot_count = parse_slots(id, "slot_count",
                                  text_or(options, "slot_count", fmt::to_string(span.slot_count)));
    span.plan = to_upper(text_or(options, "plan", span.plan));
    if (span.slot_count == 0 && !is_new) continue;
    span.is_flat_rate &= !options.contains("plan");
    refuse_if(
        sim::commitment_refusal(span.pool.edition, options.contains("plan") ? span.plan : "ANNUAL",
                                span.slot_count),
        "commitment " + id);
  }
}

void ChangedCapacity::validate(const ReservationHistory& reservation, const SettingSpan& span) {
  const Window window = span.window.clip(selection_->window);
  if (window.empty()) return;
  const Pool pool = reservation.pool(span.settings);
  int64_t spare_slots = history.committed_slots(pool, window.from);
  size_t members = 1;
  for (const ReservationHistory& other : history.reservations) {
    const ReservationSettings* settings = other.settings_at(window.from);
    if (&other == &reservation || settings == nullptr || other.pool(*settings) != pool) continue;
    spare_slots -= settings->slot_capacity;
    ++members;
  }
  const ReservationHistory* recorded = selection_->capacity().find(reservation.id);
  const ReservationSettings* before = recorded ? recorded->settings_at(window.from) : nullptr;
  // What BigQuery accepted once is not the scenario's fault.
  const std::optional<std::string> reason = sim::refusal(span.settings, spare_slots);
  if (before == nullptr || reason != sim::refusal(*before, spare_slots)) {
    refuse_if(reason, reservation.name);
  }
  if (before == nullptr || before->edition != pool.edition) {
    refuse_if(sim::count_refusal(pool.edition, members), reservation.name);
  }

  if (!span.settings.scaling_mode.empty() || !span.settings.group.empty()) {
    const std::optional<bool> fairness = project_options_.reservation_fairness(pool);
    if (fairness == false) {
      refuse_if("max_slots and groups need enable_reservation_based_fairness, which is off",
                reservation.name);
    }
    if (!fairness) {
      notes.push_back(fmt::format("{} needs reservation-based fairness, so it is taken to be on.",
                                  reservation.name));
    }
  }
  const std::string lost = before ? features_lost(before->edition, pool.edition) : "";
  if (!lost.empty()) {
    notes.push_back(fmt::format("As {}, {} loses {}. It must be deleted and created again.",
                                pool.edition, reservation.name, lost));
  }
}

}  // namespace slotwise::planner
