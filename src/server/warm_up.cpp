// Replays unrecorded autoscaling ahead of the first request that needs it.

#include "analysis/autoscale_estimate.h"
#include "server/parts.h"

namespace slotwise::server {

void add_warm_up(Service& service) {
  // The reader's cache keeps each day's estimate until the next write. Recent days come first.
  const auto warm_up = [&service] {
    constexpr Second kStep = 8 * kDay;
    store::Reader reader(service.store());
    const Request request = service.request();
    const analysis::Selection selection(reader, request);
    const Window stored = analysis::stored_window(reader);
    for (Second to = stored.to; to > std::max(stored.from, stored.to - 366 * kDay); to -= kStep) {
      request.progress("Estimating autoscaled slots", std::nullopt);
      analysis::estimate_autoscale(selection.over(stored.clip({to - kStep, to})));
    }
  };
  service.on_store_changed(service.every(kHour, "estimating autoscaled slots", warm_up));
}

}  // namespace slotwise::server
