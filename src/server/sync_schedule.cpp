// Syncs on a schedule, and when the page's button asks.

#include <chrono>
#include <mutex>

#include "app/syncing.h"
#include "bigquery/sync.h"
#include "output/format.h"
#include "server/parts.h"

namespace slotwise::server {
namespace {

using Clock = std::chrono::steady_clock;
using bigquery::Occasion;

constexpr std::chrono::seconds kBetweenRequests{60};
constexpr int kAccepted = 202;
constexpr int kTooManyRequests = 429;

class Schedule {
 public:
  explicit Schedule(const Service& service)
      : service_(service), settings_(app::sync_settings(service.request())) {}

  void sync_if_due() {
    const std::optional<Occasion> occasion = due();
    if (!occasion) return;
    Request request = service_.request();
    request.progress = [this, check = request.progress](auto activity, auto fraction) {
      check(activity, fraction);
      const std::scoped_lock lock(mutex_);
      activity_ = activity;
      fraction_ = fraction;
    };
    request.progress("Starting", 0);
    try {
      const Answer answer = sync(service_.store(), app::sync_settings(request), request, *occasion);
      for (const std::string& note : answer.notes) log("sync: " + note);
    } catch (const std::exception& error) {
      log(fmt::format("sync failed: {}", error.what()));
    }
    next_try_ = Clock::now() + std::chrono::seconds(std::min(settings_.poll_interval, kHour));
    service_.store_changed();
    const std::scoped_lock lock(mutex_);
    activity_.clear();
    is_requested_ = false;
  }

  HttpResponse request_sync() {
    store::Reader reader(service_.store());
    if (is_over_budget(bigquery::Ledger(reader), settings_, to_second(service_.now()))) {
      return error_response(kTooManyRequests, "This month's budget for syncing is spent.");
    }
    const std::scoped_lock lock(mutex_);
    if (!activity_.empty()) return {.status = kAccepted, .body = "{}"};
    const auto wait = std::chrono::ceil<std::chrono::seconds>(next_request_ - Clock::now());
    if (wait.count() > 0) {
      HttpResponse refusal = error_response(
          kTooManyRequests, fmt::format("Just synced. Try again in {} s.", wait.count()));
      refusal.headers.add("Retry-After", fmt::to_string(wait.count()));
      return refusal;
    }
    next_request_ = Clock::now() + kBetweenRequests;
    is_requested_ = true;
    return {.status = kAccepted, .body = "{}"};
  }

  Record progress() {
    const std::scoped_lock lock(mutex_);
    return {{"running", is_requested_ || !activity_.empty()},
            {"activity", text_or_null(activity_)},
            {"progress", activity_.empty() ? Value() : or_null(fraction_)}};
  }

 private:
  std::optional<Occasion> due() {
    if (const std::scoped_lock lock(mutex_); is_requested_) return Occasion::requested;
    if (next_try_ && Clock::now() < *next_try_) return std::nullopt;
    store::Reader reader(service_.store());
    const bigquery::Ledger ledger(reader);
    const Second now = to_second(service_.now());
    // After a restart, carry on at once with a sync that was cut short.
    const bool resumes =
        !next_try_ && !ledger.last_error().empty() && !is_over_budget(ledger, settings_, now);
    if (resumes || next_sync_time(ledger, settings_, now) <= now) return Occasion::scheduled;
    return std::nullopt;
  }

  const Service& service_;
  const bigquery::Settings settings_;
  std::optional<Clock::time_point> next_try_;  // holds even if an attempt could not be recorded

  std::mutex mutex_;
  std::string activity_;  // empty between syncs
  std::optional<double> fraction_;
  bool is_requested_ = false;
  Clock::time_point next_request_;
};

// `revision` changes with every write, which tells the page to ask again for what it shows.
HttpResponse state(const Service& service, Record record) {
  store::Reader reader(service.store());
  std::ranges::move(app::sync_status(reader, service.request()), std::back_inserter(record));
  record.emplace_back("now", Time::at(to_second(service.now())));
  record.emplace_back("revision", reader.property("revision"));
  const Answer answer{.sections = {{"sync", std::move(record)}}};
  return {.body = output::render(answer, output::Format::json).result};
}

}  // namespace

void add_sync(Service& service) {
  const std::string path = "/api/v1/sync";
  if (!bigquery::is_configured(service.config())) {
    service.get(path,
                [&service](const HttpRequest&) { return state(service, {{"running", false}}); });
    return;
  }
  const auto schedule = std::make_shared<Schedule>(service);
  service.every(1, "sync", [schedule] { schedule->sync_if_due(); });
  service.get(path, [&service, schedule](const HttpRequest&) {
    return state(service, schedule->progress());
  });
  service.post(path, [schedule](const HttpRequest&) { return schedule->request_sync(); });
}

}  // namespace slotwise::server
