#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.h"

namespace slotwise {

struct WebRequest {
  std::string url;
  std::optional<std::string> body;  // a POST has one, a GET has none
  std::vector<std::pair<std::string, std::string>> headers;
  std::string ca_file;  // empty for the system's
  Second timeout = kMinute;
  std::function<bool()> is_wanted = [] { return true; };  // asked about once a second
};

struct WebResponse {
  int status = 0;  // 0 when no whole reply came
  std::string body;
  std::string failure;     // why none came
  bool untrusted = false;  // the server's certificate was refused, so trying again is useless
};

// HTTPS goes through HTTPS_PROXY if it is set. Redirects are not followed, and plain HTTP to
// loopback uses no proxy, so that a request's secrets reach only the host that it names.
WebResponse send_http(const WebRequest& request);

bool is_loopback_http(std::string_view url);
std::string url_encoded(std::string_view text);

// `configured`, else SSL_CERT_FILE, else the system's bundle. The path built into libcurl is that
// of the machine where it was built.
std::string trusted_certificates(const std::string& configured);

}  // namespace slotwise
