#include "planner/plan_change.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace slotwise::planner {
namespace {

std::string purchase_id(const PoolPlan& plan, const output::Change& change) {
  std::string edition = to_lower(plan.pool.edition);
  std::ranges::replace(edition, '_', '-');
  const std::string stem = fmt::format("{}-{}", edition, format_day(plan.options.at));
  const auto is_taken = [&](const std::string& id) {
    return std::ranges::any_of(plan.commitments, [&](auto& held) { return held.span.id == id; }) ||
           std::ranges::any_of(change.purchases,
                               [&](auto& one) { return one.pool == plan.pool && one.id == id; });
  };
  std::string id = stem;
  for (int copy = 2; is_taken(id); ++copy) id = fmt::format("{}-{}", stem, copy);
  return id;
}

void add_commitments(const PoolPlan& plan, output::Change& change) {
  for (size_t i = 0; i < plan.tariff.offers.size(); ++i) {
    const Offer& offer = plan.tariff.offers[i];
    const int64_t slots = plan.planned.accepted[i];
    const bool is_held = !offer.commitment_id.empty();
    if (is_held && slots == offer.most_slots) continue;
    if (term_of_plan(offer.plan) == nullptr) {
      change.cancellations.push_back({plan.pool, offer.commitment_id, offer.most_slots, slots});
      continue;
    }
    if (is_held) {
      const auto held = std::ranges::find(plan.commitments, offer.commitment_id,
                                          [](const HeldCommitment& one) { return one.span.id; });
      change.lapses.push_back(
          {plan.pool, offer.commitment_id, offer.most_slots, slots, *held->deadline});
      change.not_before = std::max(change.not_before, *held->deadline);
    }
    if (slots > 0)
      change.purchases.push_back(
          {plan.pool, purchase_id(plan, change), offer.plan, slots, is_held});
  }
  for (const HeldCommitment& held : plan.commitments) {
    if (held.renews_as == nullptr && held.ends_by(plan.options.at))
      change.not_before = std::max(change.not_before, *held.deadline);
  }
}

// One list serves all editions of an admin project and location.
void set_fluid(const Pool& pool, const std::string& name, bool fluid,
               const analysis::ProjectOptions& project_options, output::Change& change) {
  auto list = std::ranges::find_if(change.fluid_lists, [&](const output::FluidList& one) {
    return one.admin_project == pool.admin_project && one.location == pool.location;
  });
  if (list == change.fluid_lists.end()) {
    const auto old = project_options.fluid_list(pool);
    list = change.fluid_lists.insert(
        list, {pool.admin_project, pool.location, old.value_or(std::vector<std::string>()),
               old.has_value()});
  }
  std::erase(list->names, name);
  if (fluid) list->names.push_back(name);
}

}  // namespace

output::Change change_of(Plans plans, const analysis::ProjectOptions& project_options) {
  output::Change change;
  for (const PoolPlan& plan : plans) {
    add_commitments(plan, change);
    for (size_t place = 0; place < plan.reservations.size(); ++place) {
      const std::string& name = plan.reservations[place]->name;
      const sim::Reservation from = plan.reservation(plan.now, place);
      const sim::Reservation to = plan.reservation(plan.planned, place);
      if (from.settings != to.settings) {
        change.resizes.push_back({plan.pool, name, from.settings, to.settings});
      }
      if (from.fluid != to.fluid) set_fluid(plan.pool, name, to.fluid, project_options, change);
    }
  }
  if (change.purchases.empty() && change.resizes.empty()) change.not_before = 0;
  return change;
}

std::string describe(Plans plans, const output::Change& change) {
  std::vector<std::string> parts;
  int64_t lapsing = 0;
  for (const output::Lapse& lapse : change.lapses)
    lapsing += lapse.slot_count - lapse.slots_to_keep;
  if (lapsing > 0) parts.push_back(fmt::format("let {} lapse", counted(lapsing, "committed slot")));
  int64_t cancelled = 0;
  for (const output::Cancellation& one : change.cancellations)
    cancelled += one.slot_count - one.slots_to_keep;
  if (cancelled > 0) parts.push_back("cancel " + counted(cancelled, "flat-rate slot"));
  int64_t bought = 0;
  for (const output::Purchase& purchase : change.purchases)
    bought += purchase.replaces ? 0 : purchase.slot_count;
  if (bought > 0) {
    parts.push_back(fmt::format("commit to {} for {}", counted(bought, "slot"),
                                plans.front().options.commit->words));
  }
  const auto named = [](const std::vector<std::string>& names) {
    return names.size() == 1 ? names[0] : counted(std::ssize(names), "reservation");
  };
  std::vector<std::string> resized;
  std::array<std::vector<std::string>, 2> by_fluid;  // turned off, and on
  for (const PoolPlan& plan : plans) {
    for (size_t place = 0; place < plan.reservations.size(); ++place) {
      const Size& from = plan.now.sizes[place];
      const Size& to = plan.planned.sizes[place];
      const std::string& name = plan.reservations[place]->name;
      if (from.baseline != to.baseline || from.extra != to.extra) resized.push_back(name);
      if (from.fluid != to.fluid) by_fluid.at(to.fluid).push_back(name);
    }
  }
  if (!resized.empty()) parts.push_back("resize " + named(resized));
  if (!by_fluid[1].empty()) parts.push_back("turn on fluid scaling for " + named(by_fluid[1]));
  if (!by_fluid[0].empty()) parts.push_back("turn off fluid scaling for " + named(by_fluid[0]));
  if (parts.empty()) return "";

  std::string text = parts.back();
  parts.pop_back();
  if (!parts.empty()) text = join(parts, ", ") + " and " + text;
  return to_upper(text.substr(0, 1)) + text.substr(1);
}

}  // namespace slotwise::planner
