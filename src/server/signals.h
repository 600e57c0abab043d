#pragma once

namespace slotwise::server {

// From now on SIGINT, SIGTERM and SIGHUP ask the process to stop. A second one ends it at once.
void catch_stop_signals();
void request_stop();
bool stop_requested();
void throw_if_stop_requested();

}  // namespace slotwise::server
