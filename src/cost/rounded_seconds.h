#pragma once

#include <map>
#include <string>
#include <vector>

#include "cost/held_capacity.h"

namespace slotwise::cost {

// The seconds that are charged twice because the time between two changes is rounded up. Each
// belongs to the change that ends it, not to a window, so adjoining windows still add up.
class RoundedSeconds {
 public:
  RoundedSeconds(store::Reader& reader, Window window);

  void add_to(Stretch& stretch) const;

 private:
  std::span<const Second> within(const Stretch& stretch, const std::string& plan) const;

  // By pool and commitment plan. Pay-as-you-go is the empty plan.
  std::map<std::pair<Pool, std::string>, std::vector<Second>> seconds_;
};

}  // namespace slotwise::cost
