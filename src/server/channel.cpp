#include "server/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "base/version.h"

namespace slotwise::server {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSocketName = "server.sock";
constexpr int kPollMilliseconds = 50;
constexpr size_t kLengthDigits = 12;

// Gives 0, or the errno of `call`, which is bind or connect.
int at_socket(const std::string& directory, int socket,
              int (*call)(int, const sockaddr*, socklen_t)) {
  std::error_code ignored;
  const fs::path before = fs::current_path(ignored);
  if (chdir(directory.c_str()) != 0) return errno;
  sockaddr_un address{.sun_family = AF_UNIX};
  kSocketName.copy(address.sun_path, kSocketName.size());
  const bool worked = call(socket, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  const int failure = worked ? 0 : errno;
  fs::current_path(before, ignored);
  return failure;
}

std::string with_length(std::string_view text) {
  return fmt::format("{:0{}}{}", text.size(), kLengthDigits, text);
}

bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

Channel::Channel(int socket) : socket_(socket) {
  if (socket < 0) throw Error("cannot make a socket: {}", std::strerror(errno));
  fcntl(socket, F_SETFL, O_NONBLOCK);
}

Channel::~Channel() {
  if (socket_ >= 0) close(socket_);
}

std::string Channel::path(const std::string& store_directory) {
  return fs::path(store_directory) / kSocketName;
}

Channel Channel::listen(const std::string& store_directory) {
  // The caller holds the store, so a socket found here is a killed server's.
  fs::remove(path(store_directory));
  Channel channel(socket(AF_UNIX, SOCK_STREAM, 0));
  if (const int failure = at_socket(store_directory, channel.socket_, ::bind)) {
    throw Error("cannot create {}: {}", path(store_directory), std::strerror(failure));
  }
  ::listen(channel.socket_, SOMAXCONN);
  return channel;
}

std::optional<Channel> Channel::connect(const std::string& store_directory) {
  Channel channel(socket(AF_UNIX, SOCK_STREAM, 0));
  if (at_socket(store_directory, channel.socket_, ::connect) != 0) return std::nullopt;
  return channel;
}

bool Channel::is_ready(short event, int milliseconds) const {
  pollfd wanted{.fd = socket_, .events = event};
  return poll(&wanted, 1, milliseconds) > 0;
}

bool Channel::can_send() const { return is_ready(POLLOUT, 0); }

bool Channel::can_receive() const { return is_ready(POLLIN, 0); }

void Channel::finish_sending() const { shutdown(socket_, SHUT_WR); }

std::optional<Channel> Channel::accept() const {
  if (!is_ready(POLLIN, kPollMilliseconds)) return std::nullopt;
  const int accepted = ::accept(socket_, nullptr, nullptr);
  return accepted < 0 ? std::nullopt : std::optional(Channel(accepted));
}

// On the wire, the count of a message's texts comes first, and each text has its length before it.
void Channel::send(const Message& message, const app::StopCheck& stop_check) const {
  std::string bytes = fmt::format("{:0{}}", message.size(), kLengthDigits);
  for (const std::string& text : message) bytes += with_length(text);
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = write(socket_, rest.data(), rest.size());
    if (sent < 0 && !would_block()) return;  // the next receive() tells that the peer has left
    if (sent > 0) {
      rest.remove_prefix(sent);
    } else if (!is_ready(POLLOUT, kPollMilliseconds)) {
      stop_check();
    }
  }
}

bool Channel::fill(std::string& bytes, const app::StopCheck& stop_check) const {
  for (size_t filled = 0; filled < bytes.size();) {
    const ssize_t got = read(socket_, &bytes[filled], bytes.size() - filled);
    if (got == 0 || (got < 0 && !would_block())) return false;
    if (got > 0) {
      filled += got;
    } else if (!is_ready(POLLIN, kPollMilliseconds)) {
      stop_check();
    }
  }
  return true;
}

std::optional<Message> Channel::receive(const app::StopCheck& stop_check) const {
  const auto read_length = [&] {
    std::string digits(kLengthDigits, ' ');
    return fill(digits, stop_check) ? parse_number<size_t>(digits) : std::nullopt;
  };
  const auto count = read_length();
  if (!count) return std::nullopt;
  Message message;
  while (message.size() < *count) {
    const auto length = read_length();
    if (!length || !fill(message.emplace_back(*length, ' '), stop_check)) return std::nullopt;
  }
  return message;
}

// Five fixed fields, then pairs of a name and a value. An argument has an empty name.
Message encode_request(const app::Command& command, const Request& request) {
  Message message{std::string(version()), command.route == app::Route::report ? "report" : "",
                  std::string(command.name), fmt::to_string(request.now), request.config.source()};
  for (const auto& [name, value] : request.options.entries()) {
    message.insert(message.end(), {name, value});
  }
  for (const std::string& argument : request.arguments) {
    message.insert(message.end(), {"", argument});
  }
  return message;
}

std::pair<const app::Command*, Request> decode_request(const Message& message) {
  const app::Command* command = message.at(0) == version()
                                    ? app::find_command(message.at(2), !message.at(1).empty())
                                    : nullptr;
  if (command == nullptr) {
    throw Error("the store is held by a server of another version, {}; restart it", version());
  }
  Request request{.now = parse_number<Micros>(message.at(3)).value()};
  if (!message.at(4).empty()) request.config = Config::load(message[4]);
  for (size_t place = 5; place + 1 < message.size(); place += 2) {
    if (message[place].empty()) {
      request.arguments.push_back(message[place + 1]);
    } else {
      request.options.add(message[place], message[place + 1]);
    }
  }
  return {command, std::move(request)};
}

}  // namespace slotwise::server
