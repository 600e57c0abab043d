// A job that has used far more than a job should, and far more than its query usually does.

#include <fmt/format.h>

#include "alerts/evidence.h"
#include "alerts/settings.h"
#include "base/text.h"
#include "diagnose/explanation.h"
#include "diagnose/slot_use.h"
#include "diagnose/statistics.h"
#include "model/reservation_id.h"
#include "store/sql.h"
#include "store/usual_runs.h"

namespace slotwise::alerts {
namespace {

using diagnose::JobRecord;

struct Limits {
  double slot_ms;
  double times_usual;
};

double least_slot_ms(const RuleSettings& settings) {
  return settings.positive("slot_hours").value_or(500) * kSlotMsPerHour;
}

// A job has no query hash until it succeeds, so the table that it writes tells its other runs too.
std::optional<double> usual_slot_ms(const analysis::Selection& selection, const JobRecord& job) {
  const Window before{to_second(job.created) - store::kUsualFrom, to_second(job.created)};
  const store::Substitutions values{{"job_key", std::to_string(job.key)},
                                    {"created", store::times_in("creation_time", before)},
                                    {"ended", store::times_in("end_time", before)},
                                    {"location", store::quoted(job.location)},
                                    {"project", store::literal(text_or_null(job.project_id))},
                                    {"hash", store::literal(text_or_null(job.query_hash))},
                                    {"table", store::literal(text_or_null(job.destination_table))},
                                    {"most", std::to_string(store::kUsualRuns)}};
  std::vector<double> slot_ms;
  for (store::Result row = selection.reader().query(store::sql_file("alerts/usual_runs", values));
       row.next();) {
    slot_ms.push_back(static_cast<double>(row.integer(0)));
  }
  return diagnose::percentile(slot_ms, 50);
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
  const std::string where = store::heavy_jobs(selection.window, limits.slot_ms);
  std::vector<Signal> signals;
  for (const JobRecord& job : diagnose::read_jobs(selection.reader(), where, selection.request())) {
    signals.push_back(runaway_signal(selection, job, limits));
  }
  return signals;
}

}  // namespace

std::optional<double> runaway_slot_ms(const Config& config) {
  const RuleSettings settings(config, "runaway");
  return settings.is_enabled() ? std::optional(least_slot_ms(settings)) : std::nullopt;
}

Rule runaway_rule(const RuleSettings& settings) {
  const Limits limits{least_slot_ms(settings), settings.positive("times_usual").value_or(5)};
  return {.looks_back = 1, .read = std::bind_back(read_runaways, limits), .needs_usual_runs = true};
}

}  // namespace slotwise::alerts
