#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/error.h"
#include "base/request.h"
#include "server/http.h"
#include "store/store.h"

namespace slotwise::server {

// The server gave up on a request that was not wrong in itself. HTTP 503.
class Unavailable : public Error {
 public:
  using Error::Error;
};

// What the parts of a running server share. Parts add their routes and tasks before it starts.
class Service {
 public:
  // `started_with` is the request of `serve` itself.
  Service(store::Store& store, const Request& started_with, std::string url);

  store::Store& store() const { return store_; }
  const Config& config() const { return config_; }
  const std::string& url() const { return url_; }
  Micros now() const { return pinned_now_.value_or(system_now()); }
  // With the server's configuration and clock. Its progress throws once the server is stopping.
  Request request(Options options = {}) const;

  // A handler runs after the access checks, which refuse a POST from another site. It may throw:
  // UsageError is 400, NotFoundError 404 and anything else 500.
  void get(const std::string& path, HttpServer::Handler handler);
  void post(const std::string& path, HttpServer::Handler handler);
  const HttpServer::Handler* find_route(const HttpRequest& request) const;

  // Runs `work` on a thread of its own: at the start, then `interval` after each run. What it
  // throws is logged. The result starts the next run now; any thread may call it.
  std::function<void()> every(Second interval, std::string name, std::function<void()> work);
  // The tasks run until the process is asked to stop.
  [[nodiscard]] std::vector<std::jthread> start_tasks() const;

  // `listener` is called after each sync, whether or not it worked, and after other commands
  // that write. It should only wake a task.
  void on_store_changed(std::function<void()> listener);
  void store_changed() const;

  // After some failed writes, as on a full disk, DuckDB refuses all work until the store is opened
  // again. This tells whether that has happened, and if so asks the process to stop.
  bool stop_if_store_is_lost() const;

 private:
  store::Store& store_;
  Config config_;
  std::optional<Micros> pinned_now_;
  std::string url_;
  std::map<std::string, HttpServer::Handler> routes_;
  std::vector<std::function<void()>> tasks_;
  std::vector<std::function<void()>> listeners_;
};

void log(std::string_view message);  // a line on stderr, with the time

}  // namespace slotwise::server
