// A job that has used far more than a job should, and far more than its query usually does.

#include <fmt/format.h>

#include "alerts/evidence.h"
#include "base/text.h"
#include "diagnose/explanation.h"
#include "diagnose/query_name.h"
#include "diagnose/slot_use.h"
#include "diagnose/statistics.h"
#include "model/reservation_id.h"
#include "store/sql.h"

namespace slotwise::alerts {
namespace {

using diagnose::JobRecord;

constexpr Second kUsualFrom = 35 * kDay;  // so that a monthly job has a usual
constexpr int kUsualRuns = 20;

struct Limits {
  double slot_ms;
  double times_usual;
};

// A job has no query hash until it succeeds, so the table that it writes tells its other runs too.
std::optional<double> usual_slot_ms(const analysis::Selection& selection, const JobRecord& job) {
  const std::string table =
      diagnose::is_named_table(job.destination_table) ? job.destination_table : "";
  const Second created = to_second(job.created);
  const std::string where = fmt::format(
      "{} AND counted AND state = 'DONE' AND error_reason IS NULL AND total_slot_ms > 0 AND "
      "(query_hash = {} OR destination_table = {}) ORDER BY creation_time DESC LIMIT {}",
      store::times_in("creation_time", {created - kUsualFrom, created}),
      store::literal(text_or_null(job.query_hash)), store::literal(text_or_null(table)),
      kUsualRuns);
  return diagnose::median_of(diagnose::read_jobs(selection.reader(), where, selection.request()),
                             &JobRecord::slot_ms);
}

Evidence runaway_evidence(const JobRecord& job, int64_t slot_ms, std::optional<double> usual) {
  const NamedJob named{job.job_id, job.project_id, job.user_email, slot_ms / kSlotMsPerHour};
  return {
      fmt::format("Job {} has used {} slot-hours{}.", job.job_id, readable_number(named.slot_hours),
                  usual ? fmt::format(", {} its usual", diagnose::times(slot_ms / *usual)) : ""),
      job_page(named),
      {named}};
}

// It is raised from the moment at which the job passes the limits until its last second.
Signal runaway_signal(const analysis::Selection& selection, const JobRecord& job, Limits limits) {
  const auto usual = usual_slot_ms(selection, job);
  const double most_ms = std::max(limits.slot_ms, limits.times_usual * usual.value_or(0));
  const diagnose::JobUse use = diagnose::read_job_use(selection.reader(), job);
  Signal signal{job.job_id,
                job.location,
                {job.project_id, job.user_email, use.reservation_id,
                 std::string(reservation_name(use.reservation_id))}};
  int64_t used_ms = 0;
  for (const JobSecond& second : use.seconds) {
    used_ms += second.slot_ms;
    if (used_ms < most_ms) continue;
    const Second known_until = std::max(use.seconds.back().second + 1, to_second(job.until));
    signal.raised.add({second.second + 1, known_until + 1});
    break;
  }
  signal.explain = [=](Second time) {
    int64_t slot_ms = 0;
    for (const JobSecond& second : use.seconds)
      slot_ms += second.second < time ? second.slot_ms : 0;
    return runaway_evidence(job, slot_ms, usual);
  };
  return signal;
}

std::vector<Signal> read_runaways(const analysis::Selection& selection, Limits limits) {
  const Window window = selection.window;
  const Window lives{window.from - kJobLookback, window.to};
  const std::string where = store::sql_file(
      "alerts/heavy_jobs", {{"created", created_for(window)},
                            {"in_use_from", std::to_string(window.from - kHour)},
                            {"periods", store::seconds_in("period", lives.outer(kQuarterHour))},
                            {"least_slot_ms", store::literal(limits.slot_ms)}});
  std::vector<Signal> signals;
  for (const JobRecord& job : diagnose::read_jobs(selection.reader(), where, selection.request())) {
    signals.push_back(runaway_signal(selection, job, limits));
  }
  return signals;
}

}  // namespace

Rule runaway_rule(const RuleSettings& settings) {
  const Limits limits{settings.positive("slot_hours").value_or(500) * kSlotMsPerHour,
                      settings.positive("times_usual").value_or(5)};
  return {.looks_back = 1, .read = std::bind_back(read_runaways, limits)};
}

}  // namespace slotwise::alerts
