#include "bigquery/reply.h"

#include <simdjson.h>

#include "base/error.h"
#include "base/text.h"

namespace slotwise::bigquery {
namespace {

using Found = simdjson::simdjson_result<simdjson::dom::element>;

std::string_view text_of(const Found& found) {
  std::string_view text;
  return found.get(text) == simdjson::SUCCESS ? text : std::string_view();
}

template <typename Visit>
void for_each_element(const Found& found, Visit visit) {
  simdjson::dom::array elements;
  if (found.get(elements) != simdjson::SUCCESS) return;
  for (const simdjson::dom::element element : elements) visit(element);
}

void add_paths(const Found& fields, const std::string& prefix, ColumnPaths& paths) {
  for_each_element(fields, [&](simdjson::dom::element field) {
    const std::string path = prefix + std::string(text_of(field["name"]));
    paths.insert(path);
    add_paths(field["fields"], path + '.', paths);
  });
}

std::string written_without(simdjson::dom::element element, std::string_view name) {
  std::vector<std::string> parts;
  if (element.is_array()) {
    for (const auto one : simdjson::dom::array(element))
      parts.push_back(written_without(one, name));
    return '[' + join(parts, ",") + ']';
  }
  if (!element.is_object()) return simdjson::to_string(element);
  for (const auto [key, value] : simdjson::dom::object(element)) {
    if (key == name) continue;
    append_json_string(parts.emplace_back(), key);
    parts.back() += ':' + written_without(value, name);
  }
  return '{' + join(parts, ",") + '}';
}

}  // namespace

struct Reply::Document {
  simdjson::dom::document parsed;
  Found at(std::string_view pointer) const { return parsed.root().at_pointer(pointer); }
};

std::optional<Reply> Reply::parse(const std::string& body) {
  auto document = std::make_shared<Document>();
  simdjson::dom::parser parser;
  if (!parser.parse_into_document(document->parsed, body).is_object()) {
    return std::nullopt;
  }
  Reply reply;
  reply.document_ = std::move(document);
  return reply;
}

std::string_view Reply::text(std::string_view pointer) const {
  return text_of(document_->at(pointer));
}

std::optional<int64_t> Reply::integer(std::string_view pointer) const {
  return parse_number<int64_t>(text(pointer));
}

bool Reply::is_true(std::string_view pointer) const {
  bool value = false;
  return document_->at(pointer).get(value) == simdjson::SUCCESS && value;
}

std::string Reply::json() const { return simdjson::to_string(document_->parsed.root()); }

ColumnPaths Reply::column_paths() const {
  ColumnPaths paths;
  add_paths(document_->at("/schema/fields"), "", paths);
  return paths;
}

Page::Page(Reply reply, size_t columns) : reply_(std::move(reply)), columns_(columns) {
  for_each_element(reply_.document_->at("/rows"), [&](simdjson::dom::element row) {
    const size_t before = cells_.size();
    for_each_element(row["f"], [&](auto cell) { cells_.push_back(text_of(cell["v"])); });
    if (cells_.size() - before != columns) {
      throw Error("BigQuery sent a row of {} columns where the query has {}",
                  cells_.size() - before, columns);
    }
  });
}

std::vector<std::string> member_texts(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::object members;
  if (parser.parse(json.data(), json.size()).get(members) != simdjson::SUCCESS) {
    throw Error("BigQuery sent a job that is not a JSON object");
  }
  std::vector<std::string> texts;
  for (const auto [name, value] : members) {
    const bool is_text = value.is_string() || value.is_null();
    texts.push_back(is_text ? std::string(text_of(simdjson::dom::element(value)))
                            : simdjson::to_string(value));
  }
  return texts;
}

std::string without_member(std::string_view json, std::string_view name) {
  simdjson::dom::parser parser;
  return json.empty() ? "" : written_without(parser.parse(json.data(), json.size()), name);
}

}  // namespace slotwise::bigquery
