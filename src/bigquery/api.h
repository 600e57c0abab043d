#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <optional>
#include <string>

#include "base/error.h"
#include "bigquery/credentials.h"
#include "bigquery/reply.h"
#include "bigquery/settings.h"

namespace slotwise::bigquery {

// BigQuery refused a request or a job failed. `reason` is BigQuery's word, such as accessDenied.
class Refusal : public Error {
 public:
  Refusal(std::string_view why, std::string_view message)
      : Error("BigQuery answered {}: {}", why, message), reason(why) {}

  // Of one project, location or view: the others may still be readable.
  bool is_lack_of_access() const { return reason == "accessDenied" || reason == "notFound"; }

  std::string reason;
};

// BigQuery's REST API, with authorization and resending. For any thread.
class Api {
 public:
  explicit Api(const Settings& settings) : settings_(settings), credentials_(settings.ca_file) {}

  // `path` follows /projects/. With a body it is a POST, and must be safe to send twice.
  // Throws Refusal, or Error once passing faults have lasted for the settings' retry_for.
  Reply call(const std::string& path, const std::optional<std::string>& body = std::nullopt);
  void post_once(const std::string& path) noexcept;  // even after stop()

  // Makes every call and pause, now and later, throw Error.
  void stop() { stopped_ = true; }
  void pause(std::chrono::milliseconds length) const;

  // Waits for work on another thread. If the user cancels meanwhile, everything is stopped.
  template <typename T>
  T await(std::future<T>& future, const Progress& progress, std::string_view activity,
          std::optional<double> fraction = std::nullopt) {
    do {
      report(progress, activity, fraction);
    } while (future.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready);
    return future.get();
  }

 private:
  void report(const Progress& progress, std::string_view activity, std::optional<double> fraction);

  const Settings& settings_;
  Credentials credentials_;
  std::atomic<bool> stopped_ = false;
};

// Waits that double, with jitter, until they add up to `limit`.
class Backoff {
 public:
  Backoff(const Api& api, Second limit) : api_(api), left_(std::chrono::seconds(limit)) {}
  bool wait();  // false when the limit is used up

 private:
  const Api& api_;
  std::chrono::milliseconds left_;
  std::chrono::milliseconds next_{250};
};

}  // namespace slotwise::bigquery
