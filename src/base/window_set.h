#pragma once

#include <vector>

#include "base/time.h"

namespace slotwise {

// A set of seconds, held as ordered windows that neither overlap nor touch.
class WindowSet {
 public:
  WindowSet() = default;
  explicit WindowSet(Window window) { add(window); }

  void add(Window window);
  void add(const WindowSet& other);

  WindowSet clip(Window window) const;
  WindowSet intersect(const WindowSet& other) const;
  WindowSet gaps(Window window) const;  // the part of `window` that is not in this set
  Second seconds_in(Window window) const;
  Second seconds() const { return seconds_in(hull()); }
  bool contains(Second time) const { return seconds_in({time, time + 1}) > 0; }
  bool empty() const { return windows_.empty(); }
  Window hull() const { return empty() ? Window{} : Window{begin()->from, windows_.back().to}; }

  std::vector<Window>::const_iterator begin() const { return windows_.begin(); }
  std::vector<Window>::const_iterator end() const { return windows_.end(); }
  size_t size() const { return windows_.size(); }
  bool operator==(const WindowSet&) const = default;

 private:
  std::vector<Window>::const_iterator first_ending_after(Second time) const;

  std::vector<Window> windows_;
};

}  // namespace slotwise
