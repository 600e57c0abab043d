#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/request.h"

namespace slotwise::server {

struct HttpRequest {
  std::string method;  // GET or POST; HEAD arrives as GET
  std::string path;
  std::string target;  // the path and the query, as they were sent
  Options parameters;  // of the URL and of a posted form
  Options headers;     // named in lower case
  std::string peer_address;
  std::function<bool()> client_has_left;
};

struct HttpResponse {
  int status = 200;
  std::string content_type = "application/json";
  std::string body;
  Options headers;
};

HttpResponse error_response(int status, std::string_view message);  // {"error": message}

struct TlsFiles {
  std::string certificate;  // empty for plain HTTP
  std::string key;
};

// Listens from construction, and answers from start() to stop().
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  HttpServer(const std::string& host, int port, const TlsFiles& tls);  // port 0 picks one
  ~HttpServer();

  int port() const;
  void start(Handler handler);
  void stop();  // waits for the requests in hand

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace slotwise::server
