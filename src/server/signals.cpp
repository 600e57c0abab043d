#include "server/signals.h"

#include <atomic>
#include <csignal>

#include "base/error.h"

namespace slotwise::server {

namespace {
std::atomic<bool> requested = false;
}

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN && number == SIGHUP) continue;  // under nohup
    action.sa_handler = [](int) { requested = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(number, &action, nullptr);
  }
}

void request_stop() { requested = true; }

bool stop_requested() { return requested; }

void throw_if_stop_requested() {
  if (requested) throw Error("interrupted");
}

}  // namespace slotwise::server
