#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "diagnose/slot_use.h"
#include "diagnose/usual.h"

namespace slotwise::diagnose {

struct Cause {
  std::string_view name;  // as the `cause` column spells it
  double seconds = 0;     // of delay that it accounts for
  std::string evidence;
};

struct Explanation {
  std::string headline;  // "Took 100 s, usually 10 s."
  std::vector<Cause> causes;
  std::string without_cause;  // the evidence for `none`
  Table competitors = holder_table({}, 0, 0);
  Record summary;
  std::vector<std::string> notes;

  static Explanation of_run(const JobRecord& job, const Usual& usual);  // with no causes yet
  void add(Cause cause);  // one that is there already gains the seconds
  Answer answer() &&;     // likeliest first
};

Explanation explain_job(const analysis::Selection& selection, const JobRecord& job);
Explanation explain_script(const analysis::Selection& selection, const JobRecord& script);
Explanation explain_period(const analysis::Selection& selection);

// For evidence: "85%", and "3.5 times".
std::string percent(double share);
std::string times(double ratio);

}  // namespace slotwise::diagnose
