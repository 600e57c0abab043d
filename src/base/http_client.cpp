#include "base/http_client.h"

#include <arpa/inet.h>
#include <cpr/session.h>
#include <cpr/util.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>

namespace slotwise {

std::string trusted_certificates(const std::string& configured) {
  if (!configured.empty()) return configured;
  if (const char* named = std::getenv("SSL_CERT_FILE"); named != nullptr && *named != 0) {
    return named;
  }
  constexpr std::array kBundles{"/etc/ssl/certs/ca-certificates.crt",
                                "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem",
                                "/etc/ssl/cert.pem"};
  for (const char* path : kBundles) {
    if (access(path, R_OK) == 0) return path;
  }
  return kBundles.front();
}

bool is_loopback_http(std::string_view url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parts(curl_url(), curl_url_cleanup);
  char* found = nullptr;
  if (!url.starts_with("http://") ||
      curl_url_set(parts.get(), CURLUPART_URL, std::string(url).c_str(), 0) != CURLUE_OK ||
      curl_url_get(parts.get(), CURLUPART_HOST, &found, 0) != CURLUE_OK) {
    return false;
  }
  const std::string host = found;
  curl_free(found);
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 && host.starts_with("127."));
}

std::string url_encoded(std::string_view text) { return std::string(cpr::util::urlEncode(text)); }

WebResponse send_http(const WebRequest& request) {
  // A new session asks libcurl for its version, which is written to static buffers.
  static std::mutex starting;
  std::unique_lock turn(starting);
  cpr::Session session;
  turn.unlock();
  session.SetUrl(request.url);
  session.SetHeader(cpr::Header(request.headers.begin(), request.headers.end()));
  session.SetRedirect(cpr::Redirect(false));
  session.SetTimeout(std::chrono::seconds(request.timeout));
  session.SetConnectTimeout(cpr::ConnectTimeout(std::min<Second>(request.timeout, 20) * 1000));
  session.SetSslOptions(cpr::Ssl(cpr::ssl::CaInfo(trusted_certificates(request.ca_file))));
  session.SetProgressCallback(cpr::ProgressCallback([&](auto...) { return request.is_wanted(); }));
  if (is_loopback_http(request.url)) session.SetProxies({{"http", ""}});
  if (request.body) session.SetBody(cpr::Body(*request.body));

  cpr::Response response = request.body ? session.Post() : session.Get();
  if (!response.error) return {static_cast<int>(response.status_code), std::move(response.text)};
  return {.failure = response.error.message,
          .untrusted = response.error.code == cpr::ErrorCode::PEER_FAILED_VERIFICATION ||
                       response.error.code == cpr::ErrorCode::SSL_CACERT_BADFILE};
}

}  // namespace slotwise
