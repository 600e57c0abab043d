#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/address.h"
#include "server/http.h"

namespace slotwise::server {

// Who may use the server. docs/operations.md gives the rules.
class Access {
 public:
  // Throws Error rather than let `listen_host` be open to everyone.
  Access(const Config& config, const std::string& listen_host, bool uses_tls);

  // A refusal or a step of signing in; nothing when the request may go on.
  std::optional<HttpResponse> intercept(const HttpRequest& request) const;

 private:
  bool knows_host(const HttpRequest& request) const;
  bool is_admitted(const HttpRequest& request) const;
  bool is_token(std::string_view given) const;
  bool has_session(const HttpRequest& request) const;
  std::string session(Second expiry) const;
  HttpResponse sign_in(const HttpRequest& request) const;

  std::string token_;
  std::vector<Network> proxies_;
  std::vector<std::string> hosts_;
  bool is_local_;
  bool uses_tls_;
};

}  // namespace slotwise::server
