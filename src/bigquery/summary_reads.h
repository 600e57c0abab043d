#pragma once

#include "bigquery/reads.h"
#include "store/kept_hours.h"

namespace slotwise::bigquery {

// The part of a sync's plan that concerns one location's summaries, at either level of detail.
class SummaryReads {
 public:
  SummaryReads(store::Reader& reader, const Settings& settings, const ViewAddress& jobs,
               Second open_since, Second until);

  struct Division {
    WindowSet as_jobs;
    WindowSet as_sums;
  };
  // At which level to read each part of `needed`, widened to whole hours where they are or will be
  // summaries. Throws Error rather than replace a summary with one that may see fewer jobs.
  Division divide(const WindowSet& needed, Second oldest) const;

  bool has_any(Window window) const { return summarized_.seconds_in(window) > 0; }

  // Of hours that are not read again: jobs that have ended since they were counted, and failed
  // statements that would otherwise count a second time as their stored script.
  std::vector<Read> corrections(const WindowSet& as_jobs, const WindowSet& as_sums) const;

  // Of hours older than those, once a job that outlived kJobLookback has been seen to end.
  std::vector<Read> late_recounts() const;

  Read read_of(Window window, bool is_poll) const;

 private:
  std::vector<Read> recounts(const WindowSet& hours) const;
  void check_scope(const WindowSet& replaced) const;
  WindowSet days_of_older_jobs(Second created_before, Second alive_at) const;
  Read sums_of(Window window, const std::string& label_keys) const;

  store::Reader& reader_;
  const Settings& settings_;
  const ViewAddress& jobs_;
  Second open_since_;
  Second until_;
  const store::KeptHours& kept_;
  WindowSet summarized_;
  WindowSet detailed_;
};

}  // namespace slotwise::bigquery
