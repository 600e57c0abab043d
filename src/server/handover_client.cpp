#include "server/handover_client.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <thread>

#include "app/opened_jobs.h"
#include "base/error.h"
#include "base/temporary_directory.h"
#include "base/text.h"
#include "server/signals.h"

namespace slotwise::server {

namespace {

namespace fs = std::filesystem;

// Another process cannot open these, or would get its own.
bool is_stream(const std::string& path) {
  return path == "-" || path == "/dev/stdin" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/") || fs::is_fifo(path);
}

void copy_stream(const std::string& from, const std::string& to, const Progress& progress) {
  const std::unique_ptr<FILE, int (*)(FILE*)> opened(
      from == "-" ? nullptr : std::fopen(from.c_str(), "rb"), std::fclose);
  FILE* const source = from == "-" ? stdin : opened.get();
  if (source == nullptr) throw Error("cannot read {}: {}", from, std::strerror(errno));
  std::ofstream copy(to, std::ios::binary);
  std::array<char, 1 << 16> buffer{};
  while (copy && std::feof(source) == 0) {
    const size_t bytes = std::fread(buffer.data(), 1, buffer.size(), source);
    throw_if_stop_requested();
    if (std::ferror(source) != 0) throw Error("cannot read {}: {}", from, std::strerror(errno));
    copy.write(buffer.data(), static_cast<std::streamsize>(bytes));
    progress("Reading the input", std::nullopt);
  }
  if (!copy.flush()) throw Error("cannot write {}: {}", to, std::strerror(errno));
}

// Files that stand in for the streams that a request names.
class Spool {
 public:
  void replace_streams(const app::Command& command, Request& request) {
    if (is_stream(request.config.source())) {
      throw Error("while a server holds the store, the configuration must be a file");
    }
    if (!command.arguments.are_paths) return;
    for (std::string& path : request.arguments) {
      if (!is_stream(path)) continue;
      if (!folder_) folder_.emplace(std::string(kSpoolPrefix), *request.options.text("store"));
      std::string copy = fmt::format("{}/{}.stream", folder_->path(), names_.size());
      copy_stream(path, copy, request.progress);
      names_.emplace_back(copy, path == "-" ? "standard input" : path);
      path = std::move(copy);
    }
  }

  std::string with_original_names(std::string text) const {
    for (const auto& [copy, name] : names_) {
      for (size_t at = text.find(copy); at != std::string::npos; at = text.find(copy, at)) {
        text.replace(at, copy.size(), name);
      }
    }
    return text;
  }

 private:
  std::optional<TemporaryDirectory> folder_;
  std::vector<std::pair<std::string, std::string>> names_;
};

// Gives nothing if the server went away first.
std::optional<app::Outcome> ask(const Channel& server, const app::Command& command,
                                const Request& request, const Spool& spool) {
  server.send(encode_request(command, request), throw_if_stop_requested);
  // After Ctrl-C the reply is still awaited, because the work may have been committed just before.
  const auto pass_on_stop = [&] {
    if (stop_requested()) server.finish_sending();
  };
  while (auto reply = server.receive(pass_on_stop)) {
    Message& texts = *reply;
    if (texts.at(0) == "outcome") {
      return app::Outcome{{spool.with_original_names(std::move(texts.at(1))),
                           spool.with_original_names(std::move(texts.at(2)))},
                          parse_number<int>(texts.at(3)).value()};
    }
    request.progress(spool.with_original_names(texts.at(1)), parse_number<double>(texts.at(2)));
    pass_on_stop();
  }
  return std::nullopt;
}

app::Outcome run_here(const app::Command& command, const Request& request, store::Store* store) {
  return app::outcome_of(command, request.options,
                         app::run(command, store, request, throw_if_stop_requested));
}

}  // namespace

std::variant<std::unique_ptr<store::Store>, Channel> reach_store(const Request& request,
                                                                 store::Access access) {
  const std::string directory = *request.options.text("store");
  while (true) {
    throw_if_stop_requested();
    if (auto server = Channel::connect(directory)) return std::move(*server);
    if (auto store = store::Store::try_open(directory, access)) return store;
    request.progress("Waiting for another command to finish with the store", std::nullopt);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

app::Outcome run_where_the_store_is(const app::Command& command, Request request) {
  if (std::holds_alternative<app::NeedsNoStore>(command.run)) {
    return run_here(command, request, nullptr);
  }
  const bool writes = std::holds_alternative<app::Writes>(command.run) ||
                      app::keeps_fetched_plans(command, request.config);
  Spool spool;
  // A command may be repeated without harm, so one that loses its server starts again.
  constexpr int kAttempts = 5;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const auto owner = reach_store(request, writes ? store::Access::write : store::Access::read);
    const auto* server = std::get_if<Channel>(&owner);
    if (server == nullptr) return run_here(command, request, std::get<0>(owner).get());
    spool.replace_streams(command, request);
    if (auto outcome = ask(*server, command, request, spool)) return std::move(*outcome);
  }
  throw Error("the server that holds the store keeps hanging up; see its log");
}

}  // namespace slotwise::server
