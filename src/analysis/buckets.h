#pragma once

#include <vector>

#include "base/time.h"
#include "base/window_set.h"
#include "base/zone.h"

namespace slotwise::analysis {

// A window cut into consecutive periods. The first and last are clipped to the window.
class Buckets {
 public:
  static constexpr size_t kMost = 1'000'000;  // more is refused with a UsageError

  static Buckets whole(Window window);
  // Whole days follow the zone's calendar; shorter steps count from the zone's midnight.
  static Buckets every(Second step, Window window, const Zone& zone);
  static Buckets months(Window window, const Zone& zone);

  size_t size() const { return starts_.size(); }
  Window window() const { return window_; }
  Second start(size_t index) const { return starts_[index]; }  // before clipping
  Window operator[](size_t index) const {
    return window_.clip({starts_[index], index + 1 < size() ? starts_[index + 1] : kForever});
  }
  size_t index(Second time) const;     // of the bucket that holds a time in the window
  bool aligned_to(Second step) const;  // whether every cut between buckets is a multiple of it
  // The uncovered parts of the buckets that are covered in part, each with its bucket's index.
  std::vector<std::pair<size_t, Window>> partial_gaps(const WindowSet& covered) const;

 private:
  template <typename Next>
  Buckets(Window window, Second first, Next next);

  Window window_;
  std::vector<Second> starts_;
};

// Finds buckets quickly for times that mostly rise.
class BucketCursor {
 public:
  explicit BucketCursor(const Buckets& buckets) : buckets_(buckets) {}

  size_t index(Second time) {
    if (!window_.contains(time)) {
      index_ = buckets_.index(time);
      window_ = buckets_[index_];
    }
    return index_;
  }

 private:
  const Buckets& buckets_;
  size_t index_ = 0;
  Window window_;
};

}  // namespace slotwise::analysis
