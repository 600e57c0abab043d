#include "server/serve.h"

#include <cstdio>

#include "base/text.h"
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

HttpResponse handle(const Service& service, const HttpRequest& request) {
  try {
    return route(service, request);
  } catch (const UsageError& error) {
    return error_response(400, error.what());
  } catch (const NotFoundError& error) {
    return error_response(404, error.what());
  } catch (const Unavailable& error) {
    return error_response(503, error.what());
  } catch (const std::exception& error) {
    log(fmt::format("{} {}: {}", request.method, request.path, error.what()));
    return error_response(500, error.what());
  }
}

Answer serve(const Request& request) {
  const std::string listen = request.options.text("listen").value_or("127.0.0.1:8080");
  const std::string host = listen.substr(0, listen.rfind(':'));
  const auto port = parse_number<uint16_t>(listen.substr(listen.rfind(':') + 1));
  if (!port) throw UsageError("--listen: '{}' is not HOST:PORT", listen);
  const auto store = store::Store::try_open(*request.options.text("store"), store::Access::write);
  if (!store) throw Error("the store is in use");
  auto http = std::make_unique<HttpServer>(host, *port, TlsFiles{});
  Service service(*store, request, fmt::format("http://{}:{}", host, http->port()));
  add_parts(service);
  http->start([&](const HttpRequest& asked) { return handle(service, asked); });
  const auto tasks = service.start_tasks();
  fmt::print("{}\n", service.url());
  std::fflush(stdout);
  while (!stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
  http.reset();
  return {};
}

}  // namespace

std::vector<app::Command> server_commands() {
  const app::OptionList options = {
      {"listen", "HOST:PORT", "Where to listen (default 127.0.0.1:8080); port 0 picks one"}};
  return {
      {"serve", app::Route::cli_only, "Serve the dashboard and the API",
       "serve --listen 127.0.0.1:8080", serve, options},
  };
}

}  // namespace slotwise::server
