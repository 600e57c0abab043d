// The alert rules and /metrics, in a running server.

#include "alerts/check.h"
#include "alerts/metrics.h"
#include "server/parts.h"

namespace slotwise::server {

namespace {

// Besides after each sync: data goes stale, and failed posts fall due, without one.
constexpr Second kCheckInterval = kMinute;

}  // namespace

void add_alerting(Service& service) {
  const auto check = [&service, settings = alerts::Settings(service.config(), service.url())] {
    const std::string failure =
        alerts::check(service.store(), service.request(), settings).post_failure;
    if (!failure.empty()) log(failure);
  };
  service.on_store_changed(service.every(kCheckInterval, "checking the alert rules", check));
  service.get("/metrics", [&service](const HttpRequest&) {
    store::Reader reader(service.store());
    return HttpResponse{200, "text/plain; version=0.0.4; charset=utf-8",
                        alerts::metrics(reader, service.request())};
  });
}

}  // namespace slotwise::server
