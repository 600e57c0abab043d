// What the overview lists. docs/diagnosing.md states each threshold.

#include <fmt/format.h>

#include "analysis/ceiling.h"
#include "analysis/summarized.h"
#include "base/text.h"
#include "base/units.h"
#include "diagnose/attention.h"
#include "diagnose/explanation.h"
#include "diagnose/query_runs.h"
#include "diagnose/usual.h"
#include "model/reservation_id.h"
#include "store/sql.h"

namespace slotwise::diagnose {
namespace {

constexpr Second kLongSaturation = 15 * kMinute;
constexpr Second kLongQueue = kMinute;
constexpr Second kVeryLongQueue = 15 * kMinute;
constexpr double kRunawayShareOfDay = 0.1;
constexpr double kRunawayTimesUsual = 5;
constexpr int kRunawayCandidates = 5;
constexpr int kLeastErrors = 10;
constexpr int kSpikeTimesUsual = 3;
constexpr size_t kLeastRunsToRegress = 12;
constexpr Second kRenewalNotice = 60 * kDay;
constexpr Second kUrgentRenewal = 30 * kDay;

Severity high_if(bool urgent) { return urgent ? Severity::high : Severity::medium; }

// "May 4"
std::string readable_day(const Zone& zone, Second time) {
  constexpr std::string_view kMonths = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const std::string day = zone.day(time);
  return fmt::format("{} {}", kMonths.substr(3 * (std::stoul(day.substr(5, 2)) - 1), 3),
                     std::stoi(day.substr(8)));
}

// The stretch with the most seconds at the ceiling, allowing for short breaks.
Window worst_episode(const WindowSet& full) {
  WindowSet episodes;
  for (const Window window : full)
    episodes.add({window.from - 2 * kMinute, window.to + 2 * kMinute});
  const Window worst = std::ranges::max(episodes, {}, [&](Window episode) {
    return std::pair(full.seconds_in(episode), episode.from);
  });
  return full.clip(worst).hull();
}

bool selects(const analysis::Selection& selection, const std::string& reservation_id) {
  const ReservationHistory* reservation = selection.capacity().find(reservation_id);
  return reservation != nullptr && std::ranges::any_of(reservation->spans, [&](const auto& span) {
           return selection.includes(*reservation, span.settings);
         });
}

std::string describe(const JobRecord& job) {
  const std::string name = job.name();
  return name.empty() ? "Job " + job.job_id : fmt::format("“{}”", name);
}

}  // namespace

std::vector<Finding> find_saturation(const analysis::Selection& selection) {
  std::vector<std::pair<Second, Finding>> found;
  for (const auto& [id, full] : analysis::time_at_ceiling(selection)) {
    if (full.seconds() < kLongSaturation || !selects(selection, id)) continue;
    const Window worst = worst_episode(full);
    const Second worst_seconds = full.seconds_in(worst);
    const double share = static_cast<double>(full.seconds()) /
                         std::max(full.seconds(), selection.covered().seconds());
    if (worst_seconds < kLongSaturation && share < 0.1) continue;
    found.push_back(
        {full.seconds(),
         {.kind = "saturation",
          .severity = high_if(share >= 0.1 || full.seconds() >= 3 * kLongSaturation),
          .title = fmt::format("{} was full for {}", reservation_name(id),
                               readable_duration(full.seconds())),
          .evidence = fmt::format(
              "Its jobs could get no more slots. Of that time, {} fell in one stretch on {}.",
              readable_duration(worst_seconds), readable_day(selection.zone, worst.from)),
          .page = "timeline",
          .window = worst,
          .reservation_id = id}});
  }
  std::ranges::stable_sort(found, std::greater{}, [](const auto& entry) { return entry.first; });
  std::vector<Finding> findings;
  findings.reserve(found.size());
  for (auto& [seconds, finding] : found) findings.push_back(std::move(finding));
  return findings;
}

std::vector<Finding> find_long_queues(const analysis::Selection& selection) {
  const store::Substitutions values = {
      {"window", store::times_in("creation_time", selection.window)},
      {"filters", selection.where(analysis::Rows::jobs)},
      {"now", store::literal(Time{selection.request().now})},
      {"least_seconds", std::to_string(kLongQueue)}};
  std::vector<Finding> findings;
  for (auto rows = selection.reader().query(store::sql_file("diagnose/long_queues", values));
       rows.next();) {
    const std::string place = rows.is_null(0)
                                  ? "for on-demand slots"
                                  : fmt::format("in {}", reservation_name(rows.text(0)));
    findings.push_back(
        {.kind = "long_queue",
         .severity = high_if(rows.real(2) >= kVeryLongQueue),
         .title = fmt::format("{}{} queued for a minute or more {}",
                              selection.kept().empty() ? "" : "At least ",
                              counted(rows.integer(1), "job"), place),
         .evidence = fmt::format("The longest wait was {}.", readable_duration(rows.real(2))),
         .page = "job",
         .reservation_id = std::string(rows.text(0)),
         .project_id = std::string(rows.text(4)),
         .job_id = std::string(rows.text(3))});
  }
  return findings;
}

std::vector<Finding> find_runaway_jobs(const analysis::Selection& selection) {
  const double days = std::max(1.0, static_cast<double>(selection.covered().seconds()) / kDay);
  const store::Substitutions values = {
      {"window", store::times_in("creation_time", selection.window)},
      {"filters", selection.where(analysis::Rows::jobs)},
      {"most", std::to_string(kRunawayCandidates)}};
  std::vector<Finding> findings;
  for (auto rows = selection.reader().query(store::sql_file("diagnose/heaviest_runs", values));
       findings.size() < kMostOfAKind && rows.next();) {
    const JobRecord job =
        read_jobs(selection.reader(), job_at(rows.integer(0), rows.integer(1)), selection.request())
            .at(0);
    const double slot_ms = *job.slot_ms;
    const double slot_ms_a_day = selection.reader().integer(fmt::format(
                                     "SELECT sum(slot_ms) FROM demand_hours WHERE {} AND "
                                     "reservation_id IS NOT DISTINCT FROM {}",
                                     store::seconds_in("period", selection.window.outer(kHour)),
                                     store::literal(text_or_null(job.reservation_id)))) /
                                 days;
    if (slot_ms_a_day == 0 || slot_ms < kRunawayShareOfDay * slot_ms_a_day) continue;
    const double usual_slot_ms = read_usual(selection, job).slot_ms.value_or(0);
    if (slot_ms < kRunawayTimesUsual * usual_slot_ms) continue;
    // With no earlier run and under a day of use, there is nothing to call it unusual by.
    if (usual_slot_ms == 0 && selection.covered().seconds() < kDay) continue;
    findings.push_back(
        {.kind = "runaway_job",
         .severity = high_if(!job.finished() || slot_ms >= slot_ms_a_day / 4),
         .title = fmt::format("{} used {} slot-hours{}", describe(job),
                              readable_number(slot_ms / kSlotMsPerHour),
                              job.finished() ? " in one run" : " and has not finished"),
         .evidence = fmt::format(
             "That is {} of a mean day of {}{}. {} ran it on {}.", percent(slot_ms / slot_ms_a_day),
             job.reservation_id.empty() ? "on-demand use" : reservation_name(job.reservation_id),
             usual_slot_ms > 0 ? fmt::format(", and {} its usual", times(slot_ms / usual_slot_ms))
                               : "",
             job.user_email.empty() ? "Someone" : job.user_email,
             readable_day(selection.zone, to_second(job.created))),
         .page = "job",
         .reservation_id = job.reservation_id,
         .project_id = job.project_id,
         .job_id = job.job_id});
  }
  return findings;
}

std::vector<Finding> find_error_spikes(const analysis::Selection& selection) {
  const store::Substitutions values = {{"jobs", selection.job_counts()},
                                       {"least_errors", std::to_string(kLeastErrors)},
                                       {"times", std::to_string(kSpikeTimesUsual)}};
  std::vector<Finding> findings;
  for (auto rows = selection.reader().query(store::sql_file("diagnose/error_spikes", values));
       rows.next();) {
    const Second hour = rows.integer(0);
    const bool same_incident = std::ranges::any_of(findings, [&](const Finding& worse) {
      return std::abs(worse.window.from - hour) < kDay / 2;
    });
    if (same_incident) continue;
    findings.push_back(
        {.kind = "error_spike",
         .severity = high_if(rows.real(2) >= 0.5),
         .title = fmt::format("{} failed within an hour on {}", counted(rows.integer(1), "job"),
                              readable_day(selection.zone, hour)),
         .evidence =
             fmt::format("That is {} of jobs, usually {}. The commonest failure was {} in {}.",
                         percent(rows.real(2)), percent(rows.real(3)), rows.text(4), rows.text(5)),
         .page = "errors",
         .window = {hour, hour + kHour}});
  }
  return findings;
}

std::vector<Finding> find_regressions(const analysis::Selection& selection) {
  std::vector<Finding> findings;
  // The runs that a summary keeps are the heaviest, which would pass for a trend.
  const Second from = std::max(selection.window.from, summarized(selection).hull().to);
  for (const Query& query : read_queries(selection.over({from, selection.window.to}))) {
    if (findings.size() == kMostOfAKind) break;
    if (query.runs.size() < kLeastRunsToRegress) continue;
    const Trend time = query.run_time_trend();
    const Trend work = query.slot_time_trend();
    if (!time.regressed && !work.regressed) continue;
    const std::string name = query.runs.back().record(selection).name();
    findings.push_back(
        {.kind = "regression",
         .title = fmt::format("{} has become {}",
                              name.empty() ? "Query " + query.hash : fmt::format("“{}”", name),
                              time.regressed ? "slower" : "heavier"),
         .evidence = fmt::format("A run now takes {} and {} slot-hours, against {} and {} before.",
                                 readable_duration(time.lately.value_or(0)),
                                 readable_number(work.lately.value_or(0) / kSlotMsPerHour),
                                 readable_duration(time.before.value_or(0)),
                                 readable_number(work.before.value_or(0) / kSlotMsPerHour)),
         .page = "queries",
         .query_hash = query.hash});
  }
  return findings;
}

Finding describe_renewal(const CommitmentSpan& commitment, Second now, const Zone& zone) {
  const Second end = to_second(*commitment.end_time);
  const bool expires = commitment.renewal_plan == "NONE";
  return {.kind = "renewal",
          .severity = high_if(end - now <= kUrgentRenewal),
          .title = fmt::format(
              "A commitment of {} {} in {}", counted(commitment.slot_count, "slot"),
              expires ? "expires" : "renews",
              end - now < kDay ? readable_duration(end - now) : counted((end - now) / kDay, "day")),
          .evidence =
              fmt::format("Commitment {} in {} ends on {}. {}", commitment.id,
                          commitment.pool.location, zone.day(end),
                          expires ? "The baseline that it covers then costs the pay-as-you-go rate."
                                  : "Once it has renewed, it cannot be cancelled."),
          .page = "reservations"};
}

std::vector<Finding> find_renewals(const analysis::Selection& selection) {
  const Second now = to_second(selection.request().now);
  std::vector<CommitmentSpan> ending;
  for (const CommitmentSpan& commitment : selection.capacity().commitments) {
    if (commitment.window.contains(now) && commitment.end_time &&
        selection.includes(commitment.pool) &&
        Window{now, now + kRenewalNotice}.contains(to_second(*commitment.end_time))) {
      ending.push_back(commitment);
    }
  }
  std::ranges::stable_sort(ending, {}, &CommitmentSpan::end_time);
  std::vector<Finding> findings;
  findings.reserve(ending.size());
  for (const CommitmentSpan& commitment : ending) {
    findings.push_back(describe_renewal(commitment, now, selection.zone));
  }
  return findings;
}

}  // namespace slotwise::diagnose
