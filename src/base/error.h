#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace slotwise {

// A failure that the user can act on. Exit code 1. Programmer mistakes throw std::logic_error.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

// The request itself is wrong. Exit code 2, HTTP 400.
class UsageError : public Error {
 public:
  using Error::Error;
};

// The request names something that the store does not hold. Exit code 1, HTTP 404.
class NotFoundError : public Error {
 public:
  using Error::Error;
};

}  // namespace slotwise
