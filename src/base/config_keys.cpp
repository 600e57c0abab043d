#include "base/config.h"

namespace slotwise {

// Every key of the configuration file. docs/configuration.md gives their meanings.
const std::vector<std::string_view>& config_key_patterns() {
  static const std::vector<std::string_view> patterns = {
      // Where the history is kept.
      "store",

      // Copying from BigQuery.

      // Prices and teams.

      // The replay.

      // Serving and alerts.
  };
  return patterns;
}

}  // namespace slotwise
