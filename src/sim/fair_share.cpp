#include "sim/fair_share.h"

#include <algorithm>

namespace slotwise::sim {

void share_fairly(int64_t total, std::span<Share> shares) {
  int64_t weight = 0;
  for (Share& share : shares) {
    share.granted = 0;
    if (share.wanted > 0) weight += share.weight;
  }
  // Satisfying a modest share raises everyone else's, so repeat until none is modest.
  for (bool satisfied_one = true; satisfied_one;) {
    satisfied_one = false;
    for (Share& share : shares) {
      if (share.granted == share.wanted || share.wanted * weight > total * share.weight) continue;
      share.granted = share.wanted;
      total -= share.wanted;
      weight -= share.weight;
      satisfied_one = true;
    }
  }
  for (Share& share : shares) {
    if (share.granted == share.wanted) continue;
    share.granted = std::min(share.wanted, total * share.weight / weight);
    total -= share.granted;
    weight -= share.weight;
  }
}

void FairScheduler::share(int64_t total, std::span<Share> shares) {
  groups_.clear();
  for (const Share& share : shares) {
    if (groups_.empty() || groups_.back().group != share.group) groups_.push_back({share.group});
    groups_.back().wanted += share.wanted;
  }
  share_fairly(total, groups_);
  auto first = shares.begin();
  for (const Share& group : groups_) {
    const auto last = std::find_if(first, shares.end(),
                                   [&](const Share& share) { return share.group != group.group; });
    share_fairly(group.granted, {first, last});
    first = last;
  }
}

}  // namespace slotwise::sim
