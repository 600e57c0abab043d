#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/runner.h"

namespace slotwise::server {

// The Unix socket in the store's directory, through which commands reach the server that holds it.
// A command sends one request. The server sends any number of ["progress", activity, fraction] and
// then ["outcome", stdout, stderr, exit code]. Hanging up cancels.

using Message = std::vector<std::string>;

// A connected or listening socket. A wait ends when its StopCheck throws.
class Channel {
 public:
  // These two step into the directory for a moment, because a socket's path may hold only about
  // a hundred bytes. Call them while no other thread uses a relative path.
  static Channel listen(const std::string& store_directory);
  static std::optional<Channel> connect(const std::string& store_directory);
  static std::string path(const std::string& store_directory);

  Channel(Channel&& other) noexcept : socket_(std::exchange(other.socket_, -1)) {}
  ~Channel();

  std::optional<Channel> accept() const;  // nothing after a short wait
  void send(const Message& message, const app::StopCheck& stop_check) const;
  std::optional<Message> receive(const app::StopCheck& stop_check) const;  // nothing at the end
  void finish_sending() const;
  bool can_send() const;
  bool can_receive() const;

 private:
  explicit Channel(int socket);
  bool is_ready(short event, int milliseconds) const;
  bool fill(std::string& bytes, const app::StopCheck& stop_check) const;

  int socket_;
};

Message encode_request(const app::Command& command, const Request& request);
// Reads the sender's configuration file.
std::pair<const app::Command*, Request> decode_request(const Message& message);

}  // namespace slotwise::server
