// GET /api/v1/openapi.json: the catalogue as OpenAPI 3.1.

#include "app/catalogue.h"
#include "app/runner.h"
#include "base/resources.h"
#include "base/text.h"
#include "base/version.h"
#include "server/api.h"
#include "server/parts.h"

namespace slotwise::server {

namespace {

constexpr std::string_view kText = R"({"type":"string"})";
constexpr std::string_view kTexts = R"({"type":"array","items":{"type":"string"}})";

std::string parameter(std::string_view name, std::string_view help, std::string_view schema,
                      bool required = false) {
  return fmt::format(R"({{"name":{},"in":"query","description":{},"required":{},"schema":{}}})",
                     json_string(name), json_string(help), required, schema);
}

std::string_view schema(const app::Option& option) {
  if (option.kind == app::OptionKind::flag) return R"({"type":"boolean"})";
  if (option.kind == app::OptionKind::repeated) return kTexts;
  return option.value_name == "N" ? R"({"type":"integer","minimum":0})" : kText;
}

std::string parameters(const app::Command& command) {
  std::vector<std::string> all;
  if (const app::Arguments& arguments = command.arguments; arguments.most > 0) {
    all.push_back(parameter(arguments.name, arguments.help, arguments.most > 1 ? kTexts : kText,
                            arguments.least > 0));
  }
  for (const app::Option& option : command.options) {
    if (is_offered(option)) all.push_back(parameter(option.name, option.help, schema(option)));
  }
  all.push_back(parameter("section", "Give only this list of the answer, as its rows", kText));
  if (app::find_option(command, "format") == nullptr) {
    all.push_back(parameter("format", "json (the default), csv, table or markdown", kText));
  }
  return join(all, ",");
}

std::string description() {
  std::vector<std::string> paths{
      fmt::format(R"("/api/v1/sync":{})", resource("data/openapi_sync.json"))};
  for (const app::Command& command : app::catalogue()) {
    if (api_path(command).empty()) continue;
    paths.push_back(fmt::format(
        R"({}:{{"get":{{"operationId":{},"summary":{},"parameters":[{}],"responses":{{)"
        R"("200":{{"$ref":"#/components/responses/Answer"}},)"
        R"("default":{{"$ref":"#/components/responses/Error"}}}}}}}})",
        json_string(api_path(command)), json_string(join(split(app::title(command), ' '), "-")),
        json_string(command.summary), parameters(command)));
  }
  return fmt::format(R"({{"openapi":"3.1.0","info":{{"title":"Slotwise","version":"{}"}},)"
                     R"("security":[{{}},{{"token":[]}}],"paths":{{{}}},"components":{}}})",
                     version(), join(paths, ",\n"), resource("data/openapi_components.json"));
}

}  // namespace

void add_openapi(Service& service) {
  service.get("/api/v1/openapi.json",
              [](const HttpRequest&) { return HttpResponse{.body = description()}; });
}

}  // namespace slotwise::server
