#include "alerts/freshness.h"

#include "alerts/settings.h"
#include "store/coverage.h"

namespace slotwise::alerts {

std::map<std::string, Freshness> read_freshness(store::Reader& reader, const Request& request) {
  const Second now = to_second(request.now);
  const store::Coverage& coverage = store::coverage(reader);
  std::map<std::string, Freshness> freshness;
  for (const std::string& location : coverage.job_locations()) {
    const WindowSet read = coverage.jobs(location).clip({0, now});
    if (read.empty()) continue;
    const Window last = *std::prev(read.end());
    freshness[location] = {last, now - last.to >= stale_after(request.config)};
  }
  return freshness;
}

}  // namespace slotwise::alerts
