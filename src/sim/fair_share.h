#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace slotwise::sim {

struct Share {
  uint32_t group = 0;  // a job's project, or a reservation's group
  int64_t wanted = 0;
  int64_t weight = 1;
  int64_t granted = 0;  // the result
};

// Shares `total` by weight. What one does not need goes to the rest. Groups are ignored.
void share_fairly(int64_t total, std::span<Share> shares);

// Fair scheduling: equal shares for each group, then shares by weight within it.
class FairScheduler {
 public:
  // The members of a group must be next to each other.
  void share(int64_t total, std::span<Share> shares);

 private:
  std::vector<Share> groups_;  // kept to spare an allocation each second
};

// Under a concurrency limit, the oldest query of the project with the fewest running goes first.
template <typename Queries, typename ProjectOf>
auto next_to_start(Queries& queued, const Queries& running, ProjectOf project_of) {
  return std::ranges::min_element(queued, {}, [&](const auto& query) {
    return std::ranges::count(running, project_of(query), project_of);
  });
}

}  // namespace slotwise::sim
