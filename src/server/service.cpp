#include "server/service.h"

#include <fmt/format.h>

#include <atomic>
#include <cstdio>

#include "output/format.h"
#include "server/signals.h"

namespace slotwise::server {

namespace {

void wait_for_turn(Second interval, std::atomic<bool>& woken) {
  const auto due = std::chrono::steady_clock::now() + std::chrono::seconds(interval);
  while (!woken.exchange(false) && !stop_requested() && std::chrono::steady_clock::now() < due) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace

Service::Service(store::Store& store, const Request& started_with, std::string url)
    : store_(store), config_(started_with.config), url_(std::move(url)) {
  if (started_with.options.has("now")) pinned_now_ = started_with.now;
}

Request Service::request(Options options) const {
  return {std::move(options), {}, config_, now(), [](std::string_view, std::optional<double>) {
            throw_if_stop_requested();
          }};
}

void Service::get(const std::string& path, HttpServer::Handler handler) {
  routes_["GET " + path] = std::move(handler);
}

void Service::post(const std::string& path, HttpServer::Handler handler) {
  routes_["POST " + path] = std::move(handler);
}

const HttpServer::Handler* Service::find_route(const HttpRequest& request) const {
  const auto found = routes_.find(request.method + " " + request.path);
  return found == routes_.end() ? nullptr : &found->second;
}

std::function<void()> Service::every(Second interval, std::string name,
                                     std::function<void()> work) {
  const auto woken = std::make_shared<std::atomic<bool>>(false);
  tasks_.emplace_back([this, interval, woken, name = std::move(name), work = std::move(work)] {
    for (; !stop_requested(); wait_for_turn(interval, *woken)) {
      try {
        work();
      } catch (const std::exception& error) {
        if (!stop_requested()) log(fmt::format("{} failed: {}", name, error.what()));
        stop_if_store_is_lost();
      }
    }
  });
  return [woken] { *woken = true; };
}

std::vector<std::jthread> Service::start_tasks() const {
  return std::vector<std::jthread>(tasks_.begin(), tasks_.end());
}

void Service::on_store_changed(std::function<void()> listener) {
  listeners_.push_back(std::move(listener));
}

void Service::store_changed() const {
  for (const auto& listener : listeners_) listener();
}

bool Service::stop_if_store_is_lost() const {
  try {
    store::Reader(store_).execute("SELECT 1");
    return false;
  } catch (const Error& error) {
    if (!std::string_view(error.what()).starts_with("FATAL")) return false;
    request_stop();
    return true;
  }
}

void log(std::string_view message) {
  const std::string time = format_time(floor_to(system_now(), kMicrosPerSecond));
  std::fputs(fmt::format("{} {}\n", time, output::printable(message)).c_str(), stderr);
}

}  // namespace slotwise::server
