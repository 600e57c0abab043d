#include "app/command.h"

namespace slotwise::app {

OptionList operator+(OptionList first, const OptionList& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

OptionList window_options() {
  return {
      {"from", "TIME", "Start of the window: a day or a time"},
      {"to", "TIME", "End of the window, which is excluded"},
      {"last", "LENGTH", "A window such as 7d or 12h, ending at --to or with the stored data"},
      {"month", "YYYY-MM", "An invoice month, in US Pacific time"},
      {"tz", "ZONE", "Time zone of days and hours (default UTC)"},
  };
}

OptionList filter_options() {
  constexpr OptionKind kMany = OptionKind::repeated;
  return {
      {"project", "ID", "Only jobs of this project", kMany},
      {"reservation", "NAME", "Only this reservation: its name, its ID or (on-demand)", kMany},
      {"user", "EMAIL", "Only jobs of this user", kMany},
      {"job-type", "TYPE", "Only jobs of this type, such as QUERY or LOAD", kMany},
      {"location", "LOCATION", "Only this location", kMany},
      {"edition", "EDITION", "Only this edition", kMany},
      {"team", "NAME", "Only jobs of this configured team", kMany},
      {"label", "KEY=VALUE", "Only jobs with this label", kMany},
      {"query", "HASH", "Only runs of this query", kMany},
  };
}

OptionList paging_options() {
  return {
      {"sort", "COLUMN", "Sort by a column; -COLUMN or COLUMN:desc puts the largest first"},
      {"limit", "N", "At most this many rows"},
      {"offset", "N", "Skip this many rows"},
  };
}

OptionList report_options() { return window_options() + filter_options() + paging_options(); }

OptionList grouping_options() {
  return {
      {"by", "NAMES",
       "Group by project, user, reservation, query, label:KEY, job_type, location, edition, "
       "team or reason; several with commas",
       OptionKind::repeated},
      {"top", "N", "Keep the N largest groups and sum the rest as (other)"},
  };
}

}  // namespace slotwise::app
