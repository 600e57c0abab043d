#include <fmt/compile.h>

#include <cmath>

#include "base/text.h"
#include "output/format.h"

namespace slotwise::output {

namespace {

void append_key(std::string& json, std::string_view name) {
  append_json_string(json, name);
  json += ':';
}

// Each element leaves a comma behind it, and the closing bracket replaces the last.
void close(std::string& json, char bracket) {
  if (json.back() == ',') json.pop_back();
  json += bracket;
}

void append(std::string& json, const Value& value) {
  const auto* real = std::get_if<double>(&value);
  if (is_null(value) || (real != nullptr && !std::isfinite(*real))) {
    json += "null";
  } else if (real != nullptr) {
    fmt::format_to(std::back_inserter(json), FMT_COMPILE("{}"), *real);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    append_json_string(json, *text);
  } else if (std::holds_alternative<Time>(value)) {
    append_json_string(json, to_text(value));
  } else {
    json += to_text(value);
  }
}

void append(std::string& json, const Record& record) {
  json += '{';
  for (const auto& [name, value] : record) {
    append_key(json, name);
    append(json, value);
    json += ',';
  }
  close(json, '}');
}

void append(std::string& json, const Table& table) {
  std::vector<std::string> keys(table.columns.size());
  for (size_t column = 0; column < keys.size(); ++column) {
    append_key(keys[column], table.columns[column]);
  }
  // Times and names often repeat the row above, and copying them is cheaper than writing them.
  struct Written {
    const Value* value = nullptr;
    size_t start = 0;
    size_t length = 0;
  };
  std::vector<Written> above(keys.size());
  json += '[';
  for (const Row& row : table.rows) {
    json += "\n{";
    for (size_t column = 0; column < keys.size(); ++column) {
      const Value& value = row.at(column);
      if (Written& last = above[column]; last.value != nullptr && *last.value == value) {
        json.append(json, last.start, last.length);
      } else {
        last = {&value, json.size()};
        json += keys[column];
        append(json, value);
        last.length = json.size() - last.start;
      }
      json += ',';
    }
    close(json, '}');
    json += ',';
  }
  close(json, ']');
}

void append(std::string& json, const Section& section) {
  append_key(json, section.name);
  std::visit([&](const auto& content) { append(json, content); }, section.content);
}

}  // namespace

std::string to_json_object(const std::vector<Section>& members) {
  std::string json = "{";
  for (const Section& member : members) {
    append(json, member);
    json += ',';
  }
  close(json, '}');
  return json;
}

std::string to_json(const Answer& answer) {
  std::string json = "{\"rows\":";
  append(json, answer.table);
  for (const Section& section : answer.sections) {
    json += ",\n";
    append(json, section);
  }
  json += ",\n\"notes\":[";
  for (const std::string& note : answer.notes) {
    append_json_string(json, note);
    json += ',';
  }
  close(json, ']');
  json += "}\n";
  return json;
}

}  // namespace slotwise::output
