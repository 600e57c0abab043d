#pragma once

#include "alerts/alert.h"
#include "alerts/settings.h"
#include "base/error.h"

namespace slotwise::alerts {

enum class Event : uint8_t { firing, cleared };

// The webhook did not take a post. The message never holds its URL.
class PostFailure : public Error {
 public:
  using Error::Error;
};

void post(const Settings& settings, const Alert& alert, Event event);

}  // namespace slotwise::alerts
