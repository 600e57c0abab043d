#include "server/api.h"

#include <chrono>

#include "app/catalogue.h"
#include "app/runner.h"
#include "base/error.h"
#include "server/parts.h"
#include "server/signals.h"

namespace slotwise::server {

namespace {

constexpr Second kDefaultTimeLimit = 2 * kMinute;

Request read_request(const Service& service, const app::Command& command, const HttpRequest& http) {
  Request request = service.request();
  for (const auto& [name, value] : http.parameters.entries()) {
    const app::Option* option = app::find_option(command, name);
    if (name == command.arguments.name) {
      request.arguments.push_back(value);
    } else if (name == "format" || name == "section" ||
               (option != nullptr && is_offered(*option))) {
      request.options.add(name, value);
    } else {
      throw UsageError("{} has no parameter '{}'", http.path, name);
    }
  }
  return request;
}

HttpResponse respond(const app::Command& command, const Answer& answer, output::Format format) {
  HttpResponse response{.body = output::render(answer, format).result};
  if (answer.text.empty() && format == output::Format::csv) {
    response.content_type = "text/csv; charset=utf-8";
    response.headers.add("Content-Disposition",
                         fmt::format("attachment; filename=\"slotwise-{}.csv\"", command.name));
  } else if (!answer.text.empty() || format != output::Format::json) {
    response.content_type = "text/plain; charset=utf-8";
  }
  return response;
}

HttpResponse answer(const Service& service, const app::Command& command, const HttpRequest& http,
                    Second time_limit) {
  const Request request = read_request(service, command, http);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(time_limit);
  const Answer result = app::run(command, &service.store(), request, [&] {
    if (stop_requested()) throw Unavailable("the server is stopping");
    if (http.client_has_left()) throw Unavailable("the client has left");
    if (std::chrono::steady_clock::now() < deadline) return;
    throw Unavailable(
        "this took longer than the server's limit of {} s: ask for a shorter window, or use the "
        "command line",
        time_limit);
  });
  return respond(command, result,
                 app::chosen_format(command, request.options, output::Format::json));
}

}  // namespace

std::string api_path(const app::Command& command) {
  if (command.route == app::Route::cli_only || command.arguments.are_paths) return {};
  return fmt::format("/api/v1/{}{}", command.route == app::Route::report ? "reports/" : "",
                     command.name);
}

bool is_offered(const app::Option& option) { return option.kind != app::OptionKind::path; }

void add_api(Service& service) {
  const Second limit = service.config().duration("serve.time_limit", 0).value_or(kDefaultTimeLimit);
  for (const app::Command& command : app::catalogue()) {
    const std::string path = api_path(command);
    if (path.empty()) continue;
    service.get(path, [&service, &command, limit](const HttpRequest& http) {
      return answer(service, command, http, limit);
    });
  }
}

}  // namespace slotwise::server
