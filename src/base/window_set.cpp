#include "base/window_set.h"

namespace slotwise {

std::vector<Window>::const_iterator WindowSet::first_ending_after(Second time) const {
  return std::ranges::upper_bound(windows_, time, {}, &Window::to);
}

void WindowSet::add(Window window) {
  if (window.empty()) return;
  const auto first = first_ending_after(window.from - 1);
  auto last = first;
  for (; last != end() && last->from <= window.to; ++last) {
    window = {std::min(window.from, last->from), std::max(window.to, last->to)};
  }
  windows_.insert(windows_.erase(first, last), window);
}

void WindowSet::add(const WindowSet& other) {
  for (const Window window : other) add(window);
}

WindowSet WindowSet::clip(Window window) const {
  WindowSet inside;
  for (auto part = first_ending_after(window.from); part != end() && part->from < window.to;
       ++part) {
    inside.add(part->clip(window));
  }
  return inside;
}

WindowSet WindowSet::intersect(const WindowSet& other) const {
  WindowSet both;
  for (const Window window : other) both.add(clip(window));
  return both;
}

WindowSet WindowSet::gaps(Window window) const {
  WindowSet outside;
  for (const Window part : clip(window)) {
    outside.add({window.from, part.from});
    window.from = part.to;
  }
  outside.add(window);
  return outside;
}

Second WindowSet::seconds_in(Window window) const {
  Second total = 0;
  for (auto part = first_ending_after(window.from); part != end() && part->from < window.to;
       ++part) {
    total += part->clip(window).seconds();
  }
  return total;
}

}  // namespace slotwise
