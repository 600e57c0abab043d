#include "server/access.h"

#include <openssl/crypto.h>

#include <algorithm>
#include <filesystem>

#include "app/settings.h"
#include "base/error.h"
#include "base/hmac.h"
#include "base/resources.h"
#include "base/text.h"
#include "server/service.h"

namespace slotwise::server {

namespace {

constexpr size_t kShortestToken = 16;
constexpr std::array<std::string_view, 3> kOpenPaths{"/healthz", "/readyz", "/icon.svg"};
constexpr Second kSessionLength = 30 * kDay;
constexpr std::string_view kCookie = "slotwise_session=";

std::string read_token(const Config& config) {
  auto token = config.text("serve.token");
  using enum std::filesystem::perms;
  if (token && (std::filesystem::status(config.source()).permissions() & others_all) != none) {
    throw Error("{0} holds a token but every user can read it; run: chmod 600 {0}",
                config.source());
  }
  if (auto from_environment = app::environment_variable("SLOTWISE_TOKEN")) token = from_environment;
  if (token && token->size() < kShortestToken) {
    throw Error("the token must have at least {} characters; make one with: openssl rand -hex 24",
                kShortestToken);
  }
  return token.value_or("");
}

std::vector<Network> read_proxies(const Config& config) {
  std::vector<Network> proxies;
  for (const std::string& text : config.texts("serve.trusted_proxies")) {
    const auto network = Network::parse(text);
    if (!network) {
      throw Error("{}: 'serve.trusted_proxies': '{}' is not an address or a range like 10.1.0.0/16",
                  config.source(), text);
    }
    proxies.push_back(*network);
  }
  return proxies;
}

// The time that this takes does not tell where two secrets differ.
bool same_secret(std::string_view given, std::string_view secret) {
  return given.size() == secret.size() &&
         CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

// Browsers send one of these headers with every POST, and other clients have no cookie to abuse.
bool is_cross_site(const HttpRequest& request) {
  if (const auto site = request.headers.text("sec-fetch-site")) {
    return site != "same-origin" && site != "none";
  }
  const auto origin = request.headers.text("origin");
  return origin && !origin->ends_with("://" + request.headers.text("host").value_or(""));
}

bool is_for_a_program(const HttpRequest& request) {
  return request.path.starts_with("/api/") || request.path == "/metrics";
}

HttpResponse sign_in_page(std::string_view problem) {
  std::string page(resource("data/sign_in.html"));
  constexpr std::string_view kPlace = "${problem}";
  page.replace(page.find(kPlace), kPlace.size(), problem);
  return {401, "text/html; charset=utf-8", page, {{"WWW-Authenticate", "Bearer"}}};
}

}  // namespace

Access::Access(const Config& config, const std::string& listen_host, bool uses_tls)
    : token_(read_token(config)),
      proxies_(read_proxies(config)),
      is_local_(is_loopback(listen_host)),
      uses_tls_(uses_tls) {
  for (const std::string& host : config.texts("serve.hosts")) {
    hosts_.push_back(HostAndPort::parse(host).host);
  }
  if (is_local_ || !proxies_.empty()) return;
  if (token_.empty()) {
    throw UsageError(
        "listening on {} would open the history to the network. Set a token (SLOTWISE_TOKEN or "
        "serve.token), or name the proxy that signs users in (serve.trusted_proxies)",
        listen_host);
  }
  if (!uses_tls) log("warning: without TLS, here or in a proxy, the token travels in the clear");
}

std::optional<HttpResponse> Access::intercept(const HttpRequest& request) const {
  if (!knows_host(request)) {
    return error_response(403, "this server does not go by that host name; see serve.hosts");
  }
  if (request.method == "POST" && is_cross_site(request)) {
    return error_response(403, "another site may not post to this server");
  }
  if (!token_.empty() && request.method == "POST" && !is_for_a_program(request)) {
    return sign_in(request);
  }
  if (std::ranges::contains(kOpenPaths, request.path) || is_admitted(request)) {
    return std::nullopt;
  }
  if (token_.empty()) return error_response(403, "only a trusted proxy may reach this server");
  if (!is_for_a_program(request)) return sign_in_page("");
  HttpResponse refusal =
      error_response(401, "Sign in by reloading the page, or send 'Authorization: Bearer TOKEN'.");
  refusal.headers.add("WWW-Authenticate", "Bearer");
  return refusal;
}

// A site can point its own name at 127.0.0.1, and its pages could then read this server.
bool Access::knows_host(const HttpRequest& request) const {
  if (!is_local_) return true;
  const std::string host = HostAndPort::parse(request.headers.text("host").value_or("")).host;
  return is_loopback(host) || std::ranges::contains(hosts_, host);
}

bool Access::is_admitted(const HttpRequest& request) const {
  const auto holds_peer = [&](const Network& proxy) {
    return proxy.contains(request.peer_address);
  };
  if (std::ranges::any_of(proxies_, holds_peer)) return true;
  if (token_.empty()) return proxies_.empty();
  constexpr std::string_view kScheme = "bearer ";
  const std::string authorization = request.headers.text("authorization").value_or("");
  return (to_lower(authorization).starts_with(kScheme) &&
          is_token(authorization.substr(kScheme.size()))) ||
         has_session(request);
}

bool Access::is_token(std::string_view given) const { return same_secret(trim(given), token_); }

// The cookie holds no token. It outlasts a restart, and a new token ends it.
std::string Access::session(Second expiry) const {
  return fmt::format("{}.{}", expiry, hmac_hex(token_, fmt::to_string(expiry)));
}

bool Access::has_session(const HttpRequest& request) const {
  const std::string cookies = join(request.headers.all("cookie"), ";");
  return std::ranges::any_of(split(cookies, ';'), [&](std::string_view cookie) {
    if (!trim(cookie).starts_with(kCookie)) return false;
    const std::string_view value = trim(cookie).substr(kCookie.size());
    const auto expiry = parse_number<Second>(value.substr(0, value.find('.')));
    return expiry > to_second(system_now()) && same_secret(value, session(*expiry));
  });
}

// The form posts to the page that was asked for, so a shared link survives signing in.
HttpResponse Access::sign_in(const HttpRequest& request) const {
  if (!is_token(request.parameters.text("token").value_or(""))) {
    log("a wrong token from " + request.peer_address);
    return sign_in_page("That is not this server's token.");
  }
  const std::string& target = request.target;
  const bool stays_here =
      target.size() > 1 && target[0] == '/' &&
      (std::isalnum(static_cast<unsigned char>(target[1])) != 0 || target[1] == '?');
  const bool is_secure = uses_tls_ || request.headers.text("x-forwarded-proto") == "https";
  const std::string cookie = fmt::format("{}{}; Max-Age={}; Path=/; HttpOnly; SameSite=Lax{}",
                                         kCookie, session(to_second(system_now()) + kSessionLength),
                                         kSessionLength, is_secure ? "; Secure" : "");
  return {303, "text/plain", "", {{"Location", stays_here ? target : "/"}, {"Set-Cookie", cookie}}};
}

}  // namespace slotwise::server
