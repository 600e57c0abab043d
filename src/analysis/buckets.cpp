#include "analysis/buckets.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace slotwise::analysis {

template <typename Next>
Buckets::Buckets(Window window, Second first, Next next) : window_(window) {
  for (Second start = first; start < window.to; start = next(start)) {
    if (starts_.size() == kMost) {
      throw UsageError("that is more than {} periods; choose a shorter window or a longer step",
                       readable_number(kMost));
    }
    starts_.push_back(start);
  }
}

Buckets Buckets::whole(Window window) {
  return {window, std::min(window.from, window.to - 1), [](Second) { return kForever; }};
}

Buckets Buckets::every(Second step, Window window, const Zone& zone) {
  const Second midnight = zone.day_start(window.from);
  if (step % kDay == 0) {
    return {window, midnight, [&](Second start) { return zone.add_days(start, step / kDay); }};
  }
  const Second first = midnight + floor_to(window.from - midnight, step);
  if (kDay % step != 0) return {window, first, [&](Second start) { return start + step; }};
  // A day of 23 or 25 hours must not shift the periods of the days after it.
  Second next_midnight = zone.add_days(first, 1);
  return {window, first, [&](Second start) {
            if (start + step < next_midnight) return start + step;
            return std::exchange(next_midnight, zone.add_days(next_midnight, 1));
          }};
}

Buckets Buckets::months(Window window, const Zone& zone) {
  return {window, zone.add_months(window.from, 0),
          [&](Second start) { return zone.add_months(start, 1); }};
}

size_t Buckets::index(Second time) const {
  return std::max<ptrdiff_t>(1, std::ranges::upper_bound(starts_, time) - starts_.begin()) - 1;
}

bool Buckets::aligned_to(Second step) const {
  return starts_.empty() || std::all_of(starts_.begin() + 1, starts_.end(),
                                        [&](Second start) { return start % step == 0; });
}

std::vector<std::pair<size_t, Window>> Buckets::partial_gaps(const WindowSet& covered) const {
  std::vector<std::pair<size_t, Window>> gaps;
  for (const Window gap : covered.gaps(window_)) {
    const size_t first = index(gap.from);
    const size_t last = index(gap.to - 1);
    for (const size_t bucket : {first, last}) {
      const Window part = gap.clip((*this)[bucket]);
      if (part != (*this)[bucket]) gaps.emplace_back(bucket, part);
      if (first == last) break;
    }
  }
  return gaps;
}

}  // namespace slotwise::analysis
