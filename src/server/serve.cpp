#include "server/serve.h"

#include <unistd.h>

#include <cstdio>

#include "base/temporary_directory.h"
#include "base/text.h"
#include "demo/demo.h"
#include "server/access.h"
#include "server/handover_client.h"
#include "server/handover_server.h"
#include "server/parts.h"
#include "server/signals.h"

namespace slotwise::server {

namespace {

HttpResponse route(const Service& service, HttpRequest request) {
  if (const auto* handler = service.find_route(request)) return (*handler)(request);
  if (request.method != "GET" || request.path.starts_with("/api/")) {
    throw NotFoundError("there is no {} {}", request.method, request.path);
  }
  // The page finds its own way from the URL.
  request.path = "/index.html";
  return (*service.find_route(request))(request);
}

HttpResponse handle(const Service& service, const Access& access, const HttpRequest& request) {
  try {
    if (auto response = access.intercept(request)) return std::move(*response);
    return route(service, request);
  } catch (const UsageError& error) {
    return error_response(400, error.what());
  } catch (const NotFoundError& error) {
    return error_response(404, error.what());
  } catch (const Unavailable& error) {
    return error_response(503, error.what());
  } catch (const std::exception& error) {
    log(fmt::format("{} {}: {}", request.method, request.path, error.what()));
    service.stop_if_store_is_lost();
    return error_response(500, error.what());
  }
}

// Where and to whom to serve. It is settled before the store is opened, so mistakes show at once.
struct Door {
  HostAndPort address;
  TlsFiles tls;
  Access access;
};

Door read_door(const Request& request) {
  const Config& config = request.config;
  const std::string listen = request.options.text("listen").value_or(
      config.text("serve.listen").value_or("127.0.0.1:8080"));
  const auto address = HostAndPort::parse(listen);
  if (address.host.empty() || !address.port) {
    throw UsageError("--listen: '{}' is not HOST:PORT, such as 127.0.0.1:8080", listen);
  }
  const TlsFiles tls{config.path("serve.tls_certificate").value_or(""),
                     config.path("serve.tls_key").value_or("")};
  if (tls.certificate.empty() != tls.key.empty()) {
    throw Error("{}: 'serve.tls_certificate' and 'serve.tls_key' go together", config.source());
  }
  return {address, tls, Access(config, address.host, !tls.key.empty())};
}

std::string url(const Door& door, int port) {
  const std::string& host = door.address.host;
  return fmt::format("{}://{}:{}", door.tls.key.empty() ? "http" : "https",
                     host.contains(':') ? "[" + host + "]" : host, port);
}

void serve_until_stopped(const Door& door, store::Store& store, const Request& request,
                         const std::string& greeting) {
  HttpServer http(door.address.host, *door.address.port, door.tls);
  Service service(store, request, url(door, http.port()));
  add_parts(service);
  const std::jthread commands = accept_commands(service);
  const auto tasks = service.start_tasks();
  http.start([&](const HttpRequest& asked) { return handle(service, door.access, asked); });
  // A terminal may still show a line of progress.
  if (isatty(STDERR_FILENO) == 1) std::fputs("\r\x1b[K", stderr);
  std::fputs((output::printable_lines(greeting) + "\n").c_str(), stderr);
  std::puts(service.url().c_str());
  std::fflush(stdout);
  while (!stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  http.stop();
  if (service.stop_if_store_is_lost()) {
    throw Error(
        "stopped after a failed write to the store. Saved history is intact; check the disk's free "
        "space, then start again");
  }
}

Answer serve(const Request& request) {
  const Door door = read_door(request);
  const auto owner = reach_store(request, store::Access::write);
  if (std::holds_alternative<Channel>(owner)) {
    throw Error("another server already holds the store {}", *request.options.text("store"));
  }
  serve_until_stopped(door, *std::get<0>(owner), request,
                      "Serving the store " + *request.options.text("store"));
  return {};
}

Answer demo(const Request& asked) {
  Request request = asked;
  const TemporaryDirectory directory("slotwise-demo-");
  // A file, so that commands in another terminal know the teams too.
  const std::string config = directory.path() + "/config.toml";
  write_file(config, demo::configuration());
  request.config = Config::load(config);
  // The clock stops where the made-up history ends, or the data would soon look stale.
  request.options.set("now", format_time(request.now));
  const Door door = read_door(request);
  const auto store = store::Store::try_open(directory.path(), store::Access::write);
  demo::fill(*store, request.now, request.progress);
  serve_until_stopped(door, *store, request,
                      fmt::format("The data is made up. To ask it from another terminal:\n"
                                  "  export SLOTWISE_STORE={} SLOTWISE_CONFIG={}\n"
                                  "  slotwise report utilization",
                                  directory.path(), config));
  return {};
}

}  // namespace

std::vector<app::Command> server_commands() {
  const app::OptionList options = {
      {"listen", "HOST:PORT", "Where to listen (default 127.0.0.1:8080); port 0 picks one"}};
  return {
      {"demo", app::Route::cli_only, "Serve the dashboard on a made-up organization", "demo", demo,
       options},
      {"serve", app::Route::cli_only, "Serve the dashboard and the API",
       "serve --listen 127.0.0.1:8080", serve, options},
  };
}

}  // namespace slotwise::server
