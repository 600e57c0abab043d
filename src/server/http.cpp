#include "server/http.h"

#define CPPHTTPLIB_LISTEN_BACKLOG 512
#include <httplib.h>

#include "base/error.h"
#include "base/text.h"

namespace slotwise::server {

namespace {

// A connection keeps its thread, so that a slow request holds up nobody else.
constexpr size_t kIdleThreads = 64;
constexpr size_t kMostConnections = 512;
constexpr size_t kLargestBodyBytes = 8192;

HttpRequest translate(const httplib::Request& from) {
  HttpRequest request{from.method == "HEAD" ? "GET" : from.method, from.path, from.target};
  for (const auto& [name, value] : from.params) request.parameters.add(name, value);
  for (const auto& [name, value] : from.headers) request.headers.add(to_lower(name), value);
  request.peer_address = from.remote_addr;
  request.client_has_left = from.is_connection_closed;
  return request;
}

void send(HttpResponse response, httplib::Response& to) {
  // The library turns a 200 that it chooses itself into 206 for a range.
  if (response.status != 200) to.status = response.status;
  for (const auto& [name, value] : response.headers.entries()) to.set_header(name, value);
  to.set_content(std::move(response.body), response.content_type);
}

std::unique_ptr<httplib::Server> make_server(const TlsFiles& tls) {
  if (tls.certificate.empty()) return std::make_unique<httplib::Server>();
  auto server = std::make_unique<httplib::SSLServer>(tls.certificate.c_str(), tls.key.c_str());
  if (!server->is_valid()) {
    throw Error("cannot use {} and {} as a PEM certificate and its key", tls.certificate, tls.key);
  }
  return server;
}

void configure(httplib::Server& server) {
  server.new_task_queue = [] {
    return new httplib::ThreadPool(kIdleThreads, kMostConnections, kMostConnections);
  };
  server.set_tcp_nodelay(true);
  // The default, SO_REUSEPORT, would let two servers share a port and split its requests.
  server.set_socket_options([](int socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  server.set_payload_max_length(kLargestBodyBytes);
  server.set_keep_alive_max_count(10'000);
  server.set_default_headers({
      {"Content-Security-Policy",
       "default-src 'self'; style-src-attr 'unsafe-inline'; object-src 'none'; base-uri 'none'; "
       "form-action 'self'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "same-origin"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
  });
  server.set_error_handler([](const httplib::Request&, httplib::Response& response) {
    if (!response.body.empty()) return;
    send(error_response(response.status, httplib::status_message(response.status)), response);
  });
}

}  // namespace

HttpResponse error_response(int status, std::string_view message) {
  return {.status = status, .body = fmt::format("{{\"error\":{}}}\n", json_string(message))};
}

struct HttpServer::State {
  std::unique_ptr<httplib::Server> server;
  int port;
  std::jthread thread;
};

HttpServer::HttpServer(const std::string& host, int port, const TlsFiles& tls)
    : state_(std::make_unique<State>(make_server(tls), port)) {
  httplib::Server& server = *state_->server;
  configure(server);
  if (port == 0) state_->port = server.bind_to_any_port(host);
  if (port == 0 ? state_->port < 0 : !server.bind_to_port(host, port)) {
    throw Error("cannot listen on {}:{}: it is in use or not this machine's; change --listen", host,
                port);
  }
}

HttpServer::~HttpServer() { stop(); }

void HttpServer::stop() {
  state_->server->stop();
  state_->thread = {};
}

int HttpServer::port() const { return state_->port; }

void HttpServer::start(Handler handler) {
  httplib::Server& server = *state_->server;
  const auto answer = [handler = std::move(handler)](const httplib::Request& request,
                                                     httplib::Response& response) {
    send(handler(translate(request)), response);
  };
  // Answering before routing spares a regular expression; only a POST has a body to read first.
  server.set_pre_routing_handler([answer](const auto& request, auto& response) {
    using enum httplib::Server::HandlerResponse;
    if (request.method != "GET" && request.method != "HEAD") return Unhandled;
    answer(request, response);
    return Handled;
  });
  server.Post("/.{0,100}", answer);
  state_->thread = std::jthread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
}

}  // namespace slotwise::server
