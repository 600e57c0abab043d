#include "diagnose/shortage.h"

#include <fmt/format.h>

#include <map>

#include "analysis/ceiling.h"
#include "base/text.h"
#include "diagnose/statistics.h"
#include "model/reservation_id.h"
#include "store/packed_demand.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

constexpr size_t kMostCompetitors = 20;
constexpr double kLeastShare = 0.1;     // of the missing slots, for a cause to be named
constexpr double kLeadingShare = 0.25;  // of a reservation, for one job to be the story

// By reservation ID, mean slots over these seconds in the reservations that `where` picks.
std::map<std::string, double> mean_use(store::Reader& reader, const WindowSet& seconds,
                                       const std::string& where) {
  std::map<std::string, double> slots;
  if (seconds.empty()) return slots;
  const double count = seconds.seconds();
  store::scan_demand(reader, seconds, where, [&](const store::DemandHour& hour) {
    double& mean = slots[std::string(hour.reservation_id)];
    for (const store::DemandSecond& demand : hour.seconds) {
      if (seconds.contains(demand.second)) mean += demand.slot_ms / 1000.0 / count;
    }
  });
  return slots;
}

// The other reservations of the pool that used clearly more than they usually do, most first.
std::vector<std::string> busier_lenders(const analysis::Selection& selection,
                                        const Shortage& shortage, double lost_slots) {
  const Second time = shortage.seconds.hull().from;
  const ReservationHistory* own = selection.capacity().find(shortage.reservation_id);
  const ReservationSettings* own_settings = own->settings_at(time);
  if (own_settings == nullptr || !own_settings->borrows()) return {};
  std::vector<std::string> pool;
  for (const ReservationHistory& other : selection.capacity().reservations) {
    const ReservationSettings* settings = other.settings_at(time);
    if (&other != own && settings != nullptr && other.pool(*settings) == own->pool(*own_settings)) {
      pool.push_back(other.id);
    }
  }
  if (pool.empty()) return {};
  const std::string where = store::is_in("reservation_id", pool);
  auto usual = mean_use(selection.reader(), WindowSet(shortage.usual_window), where);
  std::vector<std::string> lenders;
  const auto now = mean_use(selection.reader(), shortage.seconds, where);
  for (const auto& [id, slots] : now) {
    if (slots - usual[id] >= kLeastShare * lost_slots) lenders.push_back(id);
  }
  std::ranges::stable_sort(lenders, {},
                           [&](const std::string& id) { return usual[id] - now.at(id); });
  return lenders;
}

// Capacity that is gone counts in full where the usual run used it. Where it was only headroom,
// it took a competitor as well to make the job suffer, so it counts for less.
double slots_cut(const Shortage& shortage) {
  if (!shortage.now.limit || !shortage.usual.limit) return 0;
  const double now = *shortage.now.limit;
  const double before = *shortage.usual.limit;
  const double made_up_by_borrowing =
      std::max(0.0, shortage.now.borrowed - shortage.usual.borrowed);
  return std::max(0.0, std::max(std::min(shortage.usual.use, before) - now,
                                std::min(shortage.missing, before - now) / 2) -
                           made_up_by_borrowing);
}

std::string what_was_cut(const analysis::Selection& selection, const Shortage& shortage) {
  const std::string limit = readable_number(*shortage.now.limit);
  if (shortage.moved_from) {
    return fmt::format("at its limit of {} slots. The query usually runs {}", limit,
                       shortage.moved_from->empty()
                           ? "on-demand"
                           : fmt::format("in {}", reservation_name(*shortage.moved_from)));
  }
  const ReservationHistory* reservation = selection.capacity().find(shortage.reservation_id);
  std::string when;
  for (const SettingSpan& span : reservation->spans) {
    const Second start = span.window.from;
    if (start < shortage.seconds.hull().to &&
        own_limit(reservation, start) < own_limit(reservation, start - 1)) {
      when = " at " + format_time(to_micros(start));
    }
  }
  return fmt::format("and its limit had been lowered from {} to {} slots{}",
                     readable_number(*shortage.usual.limit), limit, when);
}

std::string why_not_lent(const analysis::Selection& selection, const Shortage& shortage,
                         const std::vector<std::string>& lenders) {
  if (!lenders.empty()) {
    const std::string_view first = reservation_name(lenders.front());
    if (lenders.size() == 1) return fmt::format("{} was using them", first);
    return fmt::format("{} and {} were using them", first,
                       counted(std::ssize(lenders) - 1, "other reservation"));
  }
  const ReservationSettings* settings =
      selection.capacity().find(shortage.reservation_id)->settings_at(shortage.seconds.hull().from);
  return settings != nullptr && !settings->borrows() ? "it was set to ignore idle slots"
                                                     : "its pool had no more to lend";
}

// Of those listed, so the slot time is a lower bound.
std::pair<std::string, int64_t> heaviest_user(const Holders& holders) {
  std::map<std::string, int64_t> slot_ms_by_user{{"", 0}};
  for (const auto& [job, slot_ms] : holders.heaviest) {
    if (!job.user_email.empty()) slot_ms_by_user[job.user_email] += slot_ms;
  }
  return *std::ranges::max_element(slot_ms_by_user, {},
                                   [](const auto& entry) { return entry.second; });
}

std::string heaviest_of_lenders(const Table& competitors, const std::string& own_reservation) {
  for (size_t row = 0; row < competitors.rows.size(); ++row) {
    if (to_text(competitors.at(row, "reservation_id")) == own_reservation) continue;
    return fmt::format(" Job {} held {} slots there.", to_text(competitors.at(row, "job_id")),
                       readable_number(to_number(competitors.at(row, "avg_slots")).value_or(0)));
  }
  return {};
}

}  // namespace

std::optional<double> own_limit(const ReservationHistory* reservation, Second time) {
  const ReservationSettings* settings = reservation ? reservation->settings_at(time) : nullptr;
  if (settings == nullptr) return std::nullopt;
  return settings->own_ceiling();
}

void PressureMeter::add(const store::DemandSecond& demand, int64_t own_slot_ms, double weight) {
  const double slots = demand.slot_ms / 1000.0;
  weight_ += weight;
  sums_.use += weight * slots;
  sums_.others += weight * std::max(0.0, slots - own_slot_ms / 1000.0);
  if (const auto limit = own_limit(reservation_, demand.second)) {
    sums_.limit = sums_.limit.value_or(0) + weight * *limit;
    sums_.borrowed += weight * std::max(0.0, slots - *limit);
  }
}

Pressure PressureMeter::mean() const {
  if (weight_ == 0) return {};
  return {sums_.limit.transform([&](double sum) { return sum / weight_; }), sums_.use / weight_,
          sums_.others / weight_, sums_.borrowed / weight_};
}

Pressure median_pressure(const std::vector<Pressure>& pressures) {
  return {median_of(pressures, &Pressure::limit), median_of(pressures, &Pressure::use).value_or(0),
          median_of(pressures, &Pressure::others).value_or(0),
          median_of(pressures, &Pressure::borrowed).value_or(0)};
}

WindowSet time_full(const analysis::Selection& selection, std::string_view reservation_id,
                    Window window) {
  if (window.empty()) return {};
  const auto full = analysis::time_at_ceiling(selection.over(window));
  const auto found = full.find(reservation_id);
  return found == full.end() ? WindowSet() : found->second;
}

double share_at_on_demand_limit(store::Reader& reader, const JobRecord& job) {
  const Window run = job.run_window();
  if (run.empty()) return 0;
  double seconds = 0;
  store::scan_demand_of_jobs(
      reader, run,
      fmt::format("reservation_id IS NULL AND project_id = {} AND location = {}",
                  store::quoted(job.project_id), store::quoted(job.location)),
      [&](const store::DemandHour& hour) {
        seconds += std::ranges::count_if(hour.seconds, [](const store::DemandSecond& demand) {
          return demand.slot_ms > analysis::kAtCeiling * kOnDemandSlots * 1000;
        });
      });
  return seconds / run.seconds();
}

std::string name_competitors(const analysis::Selection& selection, const Shortage& shortage,
                             const std::vector<std::string>& lenders, Explanation& explanation) {
  std::vector<std::string> reservations = lenders;
  reservations.push_back(shortage.reservation_id);
  const std::string anyone = store::is_in("reservation_id", reservations);
  const Holders holders = read_holders(
      selection, shortage.seconds,
      shortage.job_key ? fmt::format("{} AND job_key <> {}", anyone, *shortage.job_key) : anyone,
      kMostCompetitors);
  const Second seconds = shortage.seconds.seconds();
  double all_slots = shortage.now.use;
  if (!lenders.empty()) {
    for (const auto& [id, slots] :
         mean_use(selection.reader(), shortage.seconds, store::is_in("reservation_id", lenders)))
      all_slots += slots;
  }
  explanation.competitors =
      holder_table(holders, seconds, std::llround(all_slots * 1000 * seconds));
  if (holders.estimated) explanation.notes.emplace_back(kEstimatedUseNote);
  const auto neighbour =
      std::ranges::find(holders.heaviest, shortage.reservation_id,
                        [](const Holder& one) { return one.job.reservation_id; });
  if (neighbour == holders.heaviest.end() || shortage.now.use == 0) return {};
  const double share = neighbour->slot_ms / 1000.0 / seconds / shortage.now.use;
  if (share >= kLeadingShare || !lenders.empty()) {
    return fmt::format("job {} held {} of it", neighbour->job.job_id, percent(share));
  }
  if (const auto [user, slot_ms] = heaviest_user(holders);
      slot_ms / 1000.0 / seconds > shortage.now.use / 2) {
    return fmt::format("jobs of {} held over half of it", user);
  }
  return fmt::format("{}{} shared it, of which {} held the most, {}",
                     selection.over(shortage.seconds.hull()).kept().empty() ? "" : "at least ",
                     counted(holders.jobs, shortage.job_key ? "other job" : "job"),
                     neighbour->job.job_id, percent(share));
}

double blame_shortage(const analysis::Selection& selection, const Shortage& shortage,
                      double delay_seconds, Explanation& explanation) {
  const double cut = slots_cut(shortage);
  const double lost = shortage.now.limit && !shortage.moved_from
                          ? std::max(0.0, shortage.usual.borrowed - shortage.now.borrowed)
                          : 0;
  double crowding = std::max(0.0, shortage.crowding);
  // With nothing unusual to blame, it is the everyday neighbours that stood in the way.
  if (cut + lost + crowding < kLeastShare * shortage.missing) {
    if (shortage.now.others < kLeastShare * shortage.now.use) return 0;
    crowding = shortage.now.others;
  }
  const double all = cut + lost + crowding;
  const auto matters = [&](double slots) { return slots > 0 && slots >= kLeastShare * all; };
  const auto lenders =
      matters(lost) ? busier_lenders(selection, shortage, lost) : std::vector<std::string>();
  const std::string holder = name_competitors(selection, shortage, lenders, explanation);
  double accounted = 0;
  const auto blame = [&](std::string_view cause, double slots, const std::string& reason) {
    explanation.causes.push_back(
        {cause, delay_seconds * slots / all, fmt::format("{}: {}", shortage.effect, reason)});
    accounted += delay_seconds * slots / all;
  };
  if (matters(cut)) {
    blame("capacity_lowered", cut,
          fmt::format("{}, {}.", shortage.was_full, what_was_cut(selection, shortage)));
  }
  if (matters(lost)) {
    blame("lost_idle_slots", lost,
          fmt::format("{} usually borrows {} idle slots and could borrow {}, because {}.{}",
                      reservation_name(shortage.reservation_id),
                      readable_number(shortage.usual.borrowed),
                      shortage.now.borrowed < 1 ? "none" : readable_number(shortage.now.borrowed),
                      why_not_lent(selection, shortage, lenders),
                      heaviest_of_lenders(explanation.competitors, shortage.reservation_id)));
  }
  if (matters(crowding)) {
    blame("contention", crowding,
          fmt::format("{}{}{}.", shortage.was_full, holder.empty() ? "" : ", and ", holder));
  }
  return accounted;
}

}  // namespace slotwise::diagnose
