#include "bigquery/summary_reads.h"

#include "base/error.h"
#include "base/text.h"
#include "store/sql.h"
#include "store/summary_writer.h"

namespace slotwise::bigquery {
namespace {

WindowSet without(const WindowSet& all, const WindowSet& part) {
  return all.intersect(part.gaps(kAllTime));
}

WindowSet whole_hours(const WindowSet& windows) {
  WindowSet hours;
  for (const Window window : windows) hours.add(window.outer(kHour));
  return hours;
}

}  // namespace

SummaryReads::SummaryReads(store::Reader& reader, const Settings& settings, const ViewAddress& jobs,
                           Second open_since, Second until)
    : reader_(reader),
      settings_(settings),
      jobs_(jobs),
      open_since_(open_since),
      until_(until),
      kept_(store::kept_hours(reader)),
      summarized_(kept_.summarized(jobs.location)),
      detailed_(store::detailed_hours(store::coverage(reader), kept_, jobs.location)) {}

SummaryReads::Division SummaryReads::divide(const WindowSet& needed, Second oldest) const {
  // With the clock set back, the newest hour would be replaced by less than it holds.
  const bool is_read_further = summarized_.contains(until_) &&
                               store::coverage(reader_).jobs(jobs_.location).contains(until_);
  const Window allowed{oldest, is_read_further ? floor_to(until_, kHour) : until_};
  WindowSet hours = whole_hours(needed);
  if (settings_.replaces_summaries) hours.add({floor_to(settings_.from, kHour), until_});
  hours = hours.clip(allowed);
  check_scope(hours.intersect(summarized_));
  if (settings_.summarizes) return {needed.intersect(detailed_), without(hours, detailed_)};
  WindowSet as_jobs = without(needed, summarized_);
  as_jobs.add(hours.intersect(summarized_));
  return {as_jobs, {}};
}

void SummaryReads::check_scope(const WindowSet& replaced) const {
  if (jobs_.scope == "organization") return;
  for (const auto& [source, windows] : store::coverage(reader_).sources) {
    if (source.view != ViewId::jobs || source.location != jobs_.location ||
        source.scope == store::kFileScope || source == source_of(jobs_) ||
        windows.intersect(replaced).empty()) {
      continue;
    }
    throw Error(
        "the store has summaries of {} that were read with another --scope or --scope-project, and "
        "they cannot be merged; use that one, --scope organization, or another store",
        jobs_.location);
  }
}

Read SummaryReads::sums_of(Window window, const std::string& label_keys) const {
  return {.kind = ReadKind::summary,
          .address = jobs_,
          .window = window,
          .summary = {.window = window, .until = until_, .label_keys = label_keys},
          .needs_whole_hours = true};
}

std::vector<Read> SummaryReads::recounts(const WindowSet& hours) const {
  std::vector<Read> reads;
  for (const auto& [keeping, windows] : kept_.windows) {
    if (keeping.location != jobs_.location || keeping.kind != store::kSummary) continue;
    for (const Window window : windows.intersect(hours)) {
      check_scope(WindowSet(window));
      Read& recount = reads.emplace_back(sums_of(window, keeping.label_keys));
      recount.summary.lookback = kScriptLife;
      recount.summary.counts_only = recount.is_routine = true;
    }
  }
  return reads;
}

std::vector<Read> SummaryReads::late_recounts() const {
  const Window created = Window{until_ - kLongestJob, until_ - kJobLookback}.outer(kHour);
  store::Result rows = reader_.query(store::sql_file(
      "bigquery/outlived_hours", {{"location", store::quoted(jobs_.location)},
                                  {"created", store::times_in("creation_time", created)},
                                  {"until", store::literal(Time::at(until_))}}));
  WindowSet hours;
  while (rows.next()) hours.add({rows.integer(0), rows.integer(0) + kHour});
  return recounts(hours);
}

std::vector<Read> SummaryReads::corrections(const WindowSet& as_jobs,
                                            const WindowSet& as_sums) const {
  WindowSet read_now = as_jobs;
  read_now.add(as_sums);

  const Second read_until = store::coverage(reader_).jobs(jobs_.location).hull().to;
  const Window unsettled{floor_to(std::max(open_since_, read_until - kJobLookback), kHour),
                         floor_to(until_, kHour)};
  std::vector<Read> reads;
  if (open_since_ > 0) reads = recounts(without(WindowSet(unsettled), whole_hours(read_now)));

  WindowSet detailed = detailed_;
  detailed.add(whole_hours(as_jobs));
  WindowSet summed = without(summarized_, detailed);
  summed.add(as_sums);
  for (const Window window : detailed) {
    const Window after{window.to, std::min(until_, window.to + kScriptLife)};
    if (summed.seconds_in(after) == 0 || read_now.seconds_in({window.to - 1, after.to}) == 0) {
      continue;
    }
    reads.push_back({.kind = ReadKind::jobs,
                     .address = jobs_,
                     .jobs = {.created = after,
                              .seconds = {after.from, until_},
                              .chosen = failed_children(jobs_, after)}});
  }
  return reads;
}

WindowSet SummaryReads::days_of_older_jobs(Second created_before, Second alive_at) const {
  WindowSet days;
  store::Result rows = reader_.query(store::sql_file(
      "bigquery/old_jobs",
      {{"location", store::quoted(jobs_.location)},
       {"created", store::times_in("creation_time", {alive_at - kLongestJob, created_before})},
       {"moment", store::literal(Time::at(alive_at))}}));
  while (rows.next()) days.add({rows.integer(0), rows.integer(0) + kDay});
  return days;
}

Read SummaryReads::read_of(Window window, bool is_poll) const {
  Read sums = sums_of(window, join(settings_.label_keys, ","));
  sums.is_routine = is_poll;
  // A poll follows on from a summary that told how old the jobs still open were.
  if (is_poll && open_since_ > 0 && summarized_.contains(window.from)) {
    sums.summary.lookback = window.from - floor_to(std::min(open_since_, window.from), kDay);
  }
  const Second created = window.from - sums.summary.lookback;
  sums.summary.older = days_of_older_jobs(created, window.from);
  sums.covers = window;
  return sums;
}

}  // namespace slotwise::bigquery
