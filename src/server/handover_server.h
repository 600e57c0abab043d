#pragma once

#include <thread>

#include "server/service.h"

namespace slotwise::server {

// Runs the commands that other processes hand over, until this process is asked to stop.
[[nodiscard]] std::jthread accept_commands(const Service& service);

}  // namespace slotwise::server
