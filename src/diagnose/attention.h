#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/selection.h"

namespace slotwise::diagnose {

enum class Severity : uint8_t { high, medium, low };

// Something that needs attention. The members from `page` on say where its evidence is.
struct Finding {
  std::string_view kind;
  Severity severity = Severity::medium;
  std::string title;
  std::string evidence;
  std::string_view page;  // of the dashboard, such as "timeline"
  Window window;          // empty for the selection's own
  std::string reservation_id;
  std::string project_id;
  std::string job_id;
  std::string query_hash;
};

// Gives its findings with the most serious first. Only the first few are listed.
using Finder = std::vector<Finding> (*)(const analysis::Selection&);
constexpr size_t kMostOfAKind = 2;

std::vector<Finding> find_saturation(const analysis::Selection& selection);
std::vector<Finding> find_long_queues(const analysis::Selection& selection);
std::vector<Finding> find_runaway_jobs(const analysis::Selection& selection);
std::vector<Finding> find_error_spikes(const analysis::Selection& selection);
std::vector<Finding> find_regressions(const analysis::Selection& selection);
std::vector<Finding> find_renewals(const analysis::Selection& selection);

Finding describe_renewal(const CommitmentSpan& commitment, Second now, const Zone& zone);

// By severity; within one, each finder's first comes before any finder's second.
Answer attention(const analysis::Selection& selection, const std::vector<Finder>& finders);

}  // namespace slotwise::diagnose
