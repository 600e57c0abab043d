#include "bigquery/credentials.h"

#include <google/cloud/oauth2/access_token_generator.h>

#include <cstdlib>
#include <mutex>

#include "base/http_client.h"

namespace slotwise::bigquery {
namespace {

namespace cloud = google::cloud;

// With a key file the library would sign its own tokens, which not every Google API accepts. This
// makes it ask Google for one. It is set before main() because setenv() is not safe among threads.
[[maybe_unused]] const int kAskGoogleForTokens =
    setenv("GOOGLE_CLOUD_CPP_EXPERIMENTAL_DISABLE_SELF_SIGNED_JWT", "1", 0);

constexpr std::string_view kAdvice =
    "Run `gcloud auth application-default login`, or point GOOGLE_APPLICATION_CREDENTIALS at a "
    "key file.";

CredentialsError error_of(const cloud::Status& status) {
  // The library quotes a reply that it does not understand, and the reply may hold a token.
  const std::string& message = status.message();
  const bool may_hold_token = message.contains("_token") || message.contains("Token\"");
  const bool may_pass = status.code() == cloud::StatusCode::kUnavailable ||
                        status.code() == cloud::StatusCode::kDeadlineExceeded;
  return {fmt::format("{}. {}",
                      may_hold_token ? "the credentials or the token service's reply are incomplete"
                                     : message,
                      kAdvice),
          may_pass && !message.contains("metadata")};
}

}  // namespace

struct Credentials::State {
  std::string ca_file;
  std::mutex mutex;
  std::shared_ptr<cloud::oauth2::AccessTokenGenerator> generator;
  std::string token;
};

Credentials::Credentials(const std::string& ca_file)
    : state_(std::make_unique<State>(trusted_certificates(ca_file))) {}

Credentials::~Credentials() = default;

std::string Credentials::access_token() {
  const std::scoped_lock lock(state_->mutex);
  cloud::StatusOr<cloud::AccessToken> token;
  try {
    if (!state_->generator) {
      state_->generator =
          cloud::oauth2::MakeAccessTokenGenerator(*cloud::MakeGoogleDefaultCredentials(
              cloud::Options().set<cloud::CARootsFilePathOption>(state_->ca_file)));
    }
    token = state_->generator->GetToken();
  } catch (const std::exception&) {
    // Its text may quote the file's secrets.
    throw CredentialsError(fmt::format("the credentials file is malformed. {}", kAdvice), false);
  }
  if (!token) throw error_of(token.status());
  return state_->token = token->token;
}

void Credentials::discard(const std::string& token) {
  const std::scoped_lock lock(state_->mutex);
  if (token != state_->token) return;
  state_->generator.reset();
  state_->token.clear();
}

}  // namespace slotwise::bigquery
