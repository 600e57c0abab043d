#pragma once

#include <memory>
#include <string>

#include "base/error.h"

namespace slotwise::bigquery {

class CredentialsError : public Error {
 public:
  CredentialsError(const std::string& why, bool passing)
      : Error("could not get Google credentials: {}", why), may_pass(passing) {}
  bool may_pass;  // the token service was unreachable or busy
};

// Google's Application Default Credentials. For any thread.
class Credentials {
 public:
  explicit Credentials(const std::string& ca_file);
  ~Credentials();

  std::string access_token();  // throws CredentialsError
  // BigQuery refused `token`, so the next one must be new.
  void discard(const std::string& token);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace slotwise::bigquery
