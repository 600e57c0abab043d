#include "server/handover_server.h"

#include <filesystem>
#include <future>
#include <mutex>

#include "base/text.h"
#include "server/channel.h"
#include "server/handover_client.h"
#include "server/signals.h"

namespace slotwise::server {

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// Passes progress on, but never waits for a client that is not reading.
class ProgressSender {
 public:
  explicit ProgressSender(const Channel& client) : client_(client) {}

  void operator()(std::string_view activity, std::optional<double> fraction) {
    const std::scoped_lock lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (now < next_ || !client_.can_send()) return;
    next_ = now + 100ms;
    client_.send({"progress", std::string(activity), to_text(or_null(fraction))},
                 throw_if_stop_requested);
  }

 private:
  const Channel& client_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_;
};

app::Outcome run_for(const Channel& client, const Service& service, const Message& message) {
  auto [command, request] = decode_request(message);
  ProgressSender progress(client);
  request.progress = std::ref(progress);
  const Answer answer = app::run(*command, &service.store(), request, [&] {
    throw_if_stop_requested();
    if (client.can_receive()) throw Error("interrupted");
  });
  if (std::holds_alternative<app::Writes>(command->run)) service.store_changed();
  return app::outcome_of(*command, request.options, answer);
}

void serve_client(const Channel& client, const Service& service) {
  const auto message = client.receive(throw_if_stop_requested);
  if (!message) return;
  app::Outcome outcome;
  try {
    outcome = run_for(client, service, *message);
  } catch (const std::exception& error) {
    // Getting no reply, the client does the work itself once the store is free.
    if (stop_requested()) return;
    outcome = app::outcome_of(error);
    service.stop_if_store_is_lost();
  }
  client.send({"outcome", std::move(outcome.printed.result), std::move(outcome.printed.notes),
               fmt::to_string(outcome.exit_code)},
              throw_if_stop_requested);
}

// What killed commands left behind. A recent spool may belong to one that outlived a server.
void remove_old_spools(const std::string& directory) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    if (entry.path().filename().string().starts_with(kSpoolPrefix) &&
        entry.last_write_time(ignored) < fs::file_time_type::clock::now() - 24h) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

void accept_until_stopped(Channel&& listening, const Service& service) {
  // Declared first, so that the socket closes before the commands are waited for.
  std::vector<std::future<void>> running;
  const Channel listener = std::move(listening);
  while (!stop_requested()) {
    std::erase_if(running,
                  [](const auto& task) { return task.wait_for(0s) == std::future_status::ready; });
    auto client = listener.accept();
    if (!client) continue;
    running.push_back(
        std::async(std::launch::async, [&service, client = std::move(*client)] mutable {
          serve_client(Channel(std::move(client)), service);
        }));
  }
  std::error_code ignored;
  fs::remove(Channel::path(service.store().directory()), ignored);
}

}  // namespace

std::jthread accept_commands(const Service& service) {
  const std::string& directory = service.store().directory();
  remove_old_spools(directory);
  return std::jthread(accept_until_stopped, Channel::listen(directory), std::cref(service));
}

}  // namespace slotwise::server
