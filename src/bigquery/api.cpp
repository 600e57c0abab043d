#include "bigquery/api.h"

#include <random>
#include <thread>

#include "base/http_client.h"
#include "base/text.h"

namespace slotwise::bigquery {
namespace {

using namespace std::chrono_literals;

constexpr int kOk = 200;
constexpr int kUnauthorized = 401;
constexpr int kTooManyRequests = 429;
constexpr int kFirstServerError = 500;
constexpr int kMostTokenRenewals = 2;

WebRequest request_to(const Settings& settings, const std::string& path, const std::string& token,
                      const std::optional<std::string>& body) {
  return {.url = settings.endpoint + "/bigquery/v2/projects/" + path,
          .body = body,
          // Google compresses a reply only for an agent with "gzip" in its name.
          .headers = {{"Authorization", "Bearer " + token},
                      {"Content-Type", "application/json"},
                      {"User-Agent", "slotwise (gzip)"}},
          .ca_file = settings.ca_file,
          .timeout = 5 * kMinute};
}

// Says what went wrong if sending the request again may help, and otherwise throws. A body that is
// not BigQuery's is never quoted: a proxy may echo the request's headers.
std::string passing_fault(const WebResponse& response, const std::optional<Reply>& reply,
                          const std::string& token) {
  if (response.untrusted) {
    throw Error(
        "BigQuery's certificate is not trusted: {}. Name your certificate authority in "
        "bigquery.ca_file or SSL_CERT_FILE.",
        response.failure);
  }
  if (response.status == 0) return response.failure;
  const std::string_view reason = reply ? reply->text("/error/errors/0/reason") : "";
  std::string message(reply ? reply->text("/error/message") : "the reply is not JSON");
  if (message.contains(token)) message = "the reply quotes the access token";
  const std::string kind =
      reason.empty() ? fmt::format("HTTP {}", response.status) : std::string(reason);
  const bool may_pass =
      reason == "rateLimitExceeded" || reason == "backendError" || reason == "internalError" ||
      reason == "badGateway" ||
      (reason.empty() && (response.status == kOk || response.status == kTooManyRequests ||
                          response.status >= kFirstServerError));
  if (!may_pass) throw Refusal(kind, message);
  return fmt::format("{}: {}", kind, message);
}

}  // namespace

Reply Api::call(const std::string& path, const std::optional<std::string>& body) {
  Backoff backoff(*this, settings_.retry_for);
  for (int renewals = 0;;) {
    pause(0ms);
    std::string token;
    try {
      token = credentials_.access_token();
    } catch (const CredentialsError& error) {
      if (error.may_pass && backoff.wait()) continue;
      throw;
    }
    WebRequest request = request_to(settings_, path, token, body);
    request.is_wanted = [this] { return !stopped_; };
    const WebResponse response = send_http(request);
    const std::optional<Reply> reply = Reply::parse(response.body);
    if (response.status == kOk && reply) return *reply;
    if (response.status == kUnauthorized && renewals++ < kMostTokenRenewals) {
      credentials_.discard(token);
      continue;
    }
    const std::string fault = passing_fault(response, reply, token);
    if (!backoff.wait()) {
      throw Error("gave up on {} after trying for {}: {}", settings_.endpoint,
                  readable_duration(settings_.retry_for), fault);
    }
  }
}

void Api::post_once(const std::string& path) noexcept {
  try {
    WebRequest request = request_to(settings_, path, credentials_.access_token(), "");
    request.timeout = 5;
    send_http(request);
  } catch (const std::exception&) {
    return;  // the failure that led here is the one to report
  }
}

void Api::pause(std::chrono::milliseconds length) const {
  for (constexpr auto kStep = 50ms; !stopped_; length -= kStep) {
    if (length <= 0ms) return;
    std::this_thread::sleep_for(std::min(length, kStep));
  }
  throw Error("cancelled");
}

void Api::report(const Progress& progress, std::string_view activity,
                 std::optional<double> fraction) {
  try {
    progress(activity, fraction);
  } catch (...) {
    stop();
    throw;
  }
}

bool Backoff::wait() {
  if (left_ <= 0ms) return false;
  const auto jitter = std::chrono::milliseconds(std::random_device()() % (next_.count() / 4));
  const auto length = std::min(left_, next_ - jitter);
  api_.pause(length);
  left_ -= length;
  next_ = std::min<std::chrono::milliseconds>(2 * next_, 60s);
  return true;
}

}  // namespace slotwise::bigquery
