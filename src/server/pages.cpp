// The dashboard's files, and the two probes for supervisors.

#include <fmt/format.h>

#include <map>

#include "base/resources.h"
#include "server/parts.h"

namespace slotwise::server {

namespace {

constexpr std::string_view kWebFolder = "web";

std::string content_type(std::string_view name) {
  static const std::map<std::string_view, std::string> types = {
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".svg", "image/svg+xml"},
      {".woff2", "font/woff2"},
  };
  return types.at(name.substr(name.rfind('.')));
}

HttpServer::Handler file_handler(const Resource& file) {
  const std::string tag = fmt::format("\"{:x}\"", std::hash<std::string_view>()(file.content));
  return [&file, tag](const HttpRequest& request) {
    HttpResponse response{.content_type = content_type(file.name),
                          .headers = {{"ETag", tag}, {"Cache-Control", "no-cache"}}};
    if (request.headers.text("if-none-match") == tag) {
      response.status = 304;
    } else {
      response.body = file.content;
    }
    return response;
  };
}

}  // namespace

void add_pages(Service& service) {
  for (const Resource& file : all_resources()) {
    if (!file.name.starts_with(kWebFolder)) continue;
    service.get(std::string(file.name.substr(kWebFolder.size())), file_handler(file));
  }
  service.get("/healthz", [](const HttpRequest&) {
    return HttpResponse{200, "text/plain", "Slotwise is healthy.\n"};
  });
  service.get("/readyz", [&service](const HttpRequest&) {
    try {
      store::Reader(service.store()).execute("SELECT 1");
    } catch (const Error& error) {
      log(error.what());
      return HttpResponse{503, "text/plain", "The store does not answer.\n"};
    }
    return HttpResponse{200, "text/plain", "Slotwise is ready.\n"};
  });
}

}  // namespace slotwise::server
