#include "ingest/nested.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "ingest/input_limits.h"
#include "ingest/python_repr.h"
#include "model/capacity_seconds.h"

namespace slotwise::ingest {
namespace {

namespace dom = simdjson::dom;

bool is_named(std::string_view key, std::string_view name) {
  if (key == name) return true;
  return !key.empty() && (key[0] | ' ') == name[0] && snake_case(key) == name;
}

dom::object as_object(dom::element element) {
  if (!element.is_object()) throw BadValue("does not hold the struct that BigQuery has there");
  return element.get_object().value_unsafe();
}

std::optional<dom::element> find_member(dom::element holder, std::string_view name) {
  for (const auto [key, value] : as_object(holder)) {
    if (is_named(key, name) && !value.is_null()) return value;
  }
  return std::nullopt;
}

// Calls visit for each element that is not null. One element may stand for its array.
template <typename Visit>
void for_each_element(dom::element list, Visit visit) {
  if (!list.is_array()) return visit(list);
  for (const dom::element element : dom::array(list)) {
    if (!element.is_null()) visit(element);
  }
}

std::string plain_text(std::optional<dom::element> element) {
  std::string storage;
  return element ? std::string(to_plain_text(json_cell(*element, storage), storage)) : "";
}

// The view has an array of {key, value}, and the API has a map.
std::string labels_text(dom::element value) {
  Labels labels;
  if (value.is_object()) {
    for (const auto [key, text] : dom::object(value)) {
      if (!text.is_null()) labels.emplace_back(key, plain_text(text));
    }
    return labels_json(std::move(labels));
  }
  for_each_element(value, [&](dom::element label) {
    std::string key = plain_text(find_member(label, "key"));
    if (key.empty()) throw BadValue("has a label without a key");
    labels.emplace_back(std::move(key), plain_text(find_member(label, "value")));
  });
  return labels_json(std::move(labels));
}

std::string table_name(dom::element table) {
  if (table.is_string()) return plain_text(table);
  const std::string name = plain_text(find_member(table, "table_id"));
  if (name.empty()) return {};
  return fmt::format("{}.{}.{}", plain_text(find_member(table, "project_id")),
                     plain_text(find_member(table, "dataset_id")), name);
}

template <typename ToText>
std::string joined(dom::element list, ToText to_text) {
  std::vector<std::string> texts;
  for_each_element(list, [&](dom::element element) { texts.push_back(to_text(element)); });
  return join(texts, ",");
}

// Exports quote numbers and booleans; these members are the ones that really are text.
bool holds_text(std::string_view key) {
  constexpr std::array<std::string_view, 7> kTextual{"name", "status",  "kind",        "substeps",
                                                     "code", "message", "compute_mode"};
  return std::ranges::contains(kTextual, key);
}

void append_scalar(std::string& json, dom::element value, bool is_text) {
  std::optional<double> real;
  if (std::string_view text; value.get(text) == simdjson::SUCCESS) {
    if (const auto integer = parse_number<int64_t>(text); integer && !is_text) {
      json += std::to_string(*integer);
      return;
    }
    if (!is_text && (text == "true" || text == "false")) {
      json += text;
      return;
    }
    real = parse_number<double>(text);
    if (is_text || !real || !std::isfinite(*real)) return append_json_string(json, text);
  } else if (value.type() == dom::element_type::DOUBLE) {
    real = value.get_double().value_unsafe();
  }
  if (!real) {
    json += simdjson::minify(value);
  } else {
    json += *real == std::floor(*real) ? fmt::format("{:.0f}", *real) : fmt::format("{}", *real);
  }
}

// Null and empty members are left out, since some exports write them and others do not.
// Returns whether anything was written.
bool append_normalised(std::string& json, dom::element value, bool is_text) {
  if (value.is_null()) return false;
  if (!value.is_object() && !value.is_array()) {
    append_scalar(json, value, is_text);
    return true;
  }
  const size_t start = json.size();
  const auto append_part = [&](std::string_view name, dom::element part, bool part_is_text) {
    const size_t before = json.size();
    if (before > start) {
      json += ',';
    } else {
      json += value.is_object() ? '{' : '[';
    }
    if (value.is_object()) {
      append_json_string(json, name);
      json += ':';
    }
    if (!append_normalised(json, part, part_is_text)) json.resize(before);
  };
  if (value.is_array()) {
    for (const dom::element part : dom::array(value)) append_part({}, part, is_text);
  } else {
    for (const auto [key, part] : dom::object(value)) {
      const std::string name = snake_case(key);
      append_part(name, part, holds_text(name));
    }
  }
  if (json.size() == start) return false;
  json += value.is_object() ? '}' : ']';
  return true;
}

int second_of_minute(Micros time) { return static_cast<int>(to_second(time) % kMinute); }

int64_t checked_slots(int64_t slots) {
  if (slots < 0 || slots > kMostSlots) throw BadValue("has a second with {} slots", slots);
  return slots;
}

std::string capacity_seconds_text(dom::element list, Spelling& spelling) {
  std::vector<CapacitySecond> seconds;
  std::string digits;
  for_each_element(list, [&](dom::element entry) {
    CapacitySecond second{-1};
    for (const auto [key, value] : as_object(entry)) {
      const auto* name = std::ranges::find(kCapacitySecondMembers, key);
      if (name == std::end(kCapacitySecondMembers)) {
        name = std::ranges::find(kCapacitySecondMembers, snake_case(key));
      }
      const Cell cell = json_cell(value, digits);
      if (cell.is_null() || name == std::end(kCapacitySecondMembers)) continue;
      if (const auto member = name - std::begin(kCapacitySecondMembers); member > 0) {
        second.*kCapacitySecondSlots.at(member - 1) = checked_slots(to_integer(cell, spelling));
      } else {
        second.second_of_minute = second_of_minute(to_time(cell, spelling));
      }
    }
    if (second.second_of_minute < 0) throw BadValue("has a second without a start_time");
    seconds.push_back(second);
  });
  return pack_capacity_seconds(std::move(seconds));
}

}  // namespace

struct NestedReader::Parsed {
  dom::parser parser;
  dom::element member;
  std::string digits;

  dom::element parse(std::string_view text) {
    if (parser.max_depth() != kDeepestNesting) {
      std::ignore = parser.allocate(text.size(), kDeepestNesting);
    }
    dom::element value;
    auto failure = parser.parse(text.data(), text.size()).get(value);
    if (failure != simdjson::SUCCESS && failure != simdjson::DEPTH_ERROR) {
      failure = parser.parse(python_repr_to_json(text)).get(value);
    }
    if (failure == simdjson::DEPTH_ERROR) {
      throw BadValue("is nested more than {} deep", kDeepestNesting);
    }
    if (failure != simdjson::SUCCESS) throw BadValue("is not complete JSON");
    return value;
  }

  // The console wraps a cell in an object whose one key is the column's name.
  dom::element open(const Cell& cell, const KnownColumn& column) {
    if (cell.kind != Cell::Kind::json && cell.kind != Cell::Kind::text) {
      throw BadValue("is neither an array nor a struct");
    }
    const dom::element value = cell.kind == Cell::Kind::json ? *cell.json : parse(cell.text);
    if (dom::object wrapper; value.get(wrapper) == simdjson::SUCCESS && wrapper.size() == 1) {
      const auto [key, inner] = *wrapper.begin();
      if (is_named(key, column.name()) && !inner.is_string()) return inner;
    }
    return value;
  }
};

NestedReader::NestedReader() : parsed_(std::make_unique<Parsed>()) {}
NestedReader::NestedReader(NestedReader&&) noexcept = default;
NestedReader::~NestedReader() = default;

Cell NestedReader::member(const Cell& cell, const KnownColumn& holder, std::string_view name) {
  const dom::element value = parsed_->open(cell, holder);
  const auto found = value.is_null() ? std::nullopt : find_member(value, name);
  if (!found) return {};
  parsed_->member = *found;
  return json_cell(parsed_->member, parsed_->digits);
}

std::string NestedReader::convert(const Cell& cell, const KnownColumn& column, Spelling& spelling) {
  using enum FieldType;
  const bool may_be_plain = column.type == table || column.type == tables || column.type == texts;
  if (may_be_plain && cell.kind == Cell::Kind::text && cell.text != "null" &&
      !cell.text.starts_with('[') && !cell.text.starts_with('{')) {
    return std::string(cell.text);
  }
  const dom::element value = parsed_->open(cell, column);
  if (value.is_null()) return {};
  switch (column.type) {
    case labels:
      return labels_text(value);
    case table:
    case tables:
      return joined(value, table_name);
    case texts:
      return joined(value, plain_text);
    case capacity_seconds:
      return capacity_seconds_text(value, spelling);
    default:
      if (!value.is_array() && !value.is_object()) {
        throw BadValue("is neither an array nor a struct");
      }
      std::string normalised;
      append_normalised(normalised, value, false);
      return normalised;
  }
}

std::string pack_flat_capacity_seconds(const store::Column& lists, size_t row) {
  if (lists.is_null(row)) return {};
  const store::Column& numbers = lists.elements();
  const auto [offset, length] = lists.list(row);
  std::vector<CapacitySecond> seconds(length / std::size(kCapacitySecondMembers));
  size_t at = offset;
  for (CapacitySecond& second : seconds) {
    if (numbers.is_null(at)) throw BadValue("has a second without a start_time");
    second.second_of_minute = second_of_minute(numbers.integer(at++));
    for (const auto member : kCapacitySecondSlots) {
      if (!numbers.is_null(at)) second.*member = checked_slots(numbers.integer(at));
      ++at;
    }
  }
  return pack_capacity_seconds(std::move(seconds));
}

Cell json_cell(const dom::element& element, std::string& digits) {
  using enum dom::element_type;
  switch (element.type()) {
    case STRING:
      return Cell::of(element.get_string().value_unsafe());
    case INT64:
      return Cell::of(Cell::Kind::integer, element.get_int64().value_unsafe());
    case UINT64:
      return Cell::of(digits = std::to_string(element.get_uint64().value_unsafe()));
    case DOUBLE:
      return Cell::of(element.get_double().value_unsafe());
    case BOOL:
      return Cell::of(Cell::Kind::boolean, element.get_bool().value_unsafe() ? 1 : 0);
    case NULL_VALUE:
      return {};
    default:
      Cell cell;
      cell.kind = Cell::Kind::json;
      cell.json = &element;
      return cell;
  }
}

std::string cell_as_written(const Cell& cell) {
  if (cell.kind == Cell::Kind::json) return simdjson::minify(*cell.json);
  if (cell.kind == Cell::Kind::real) return fmt::format("{}", cell.real);
  if (cell.kind == Cell::Kind::time) {
    return format_time(std::clamp<Micros>(cell.integer, -to_micros(kForever), to_micros(kForever)));
  }
  std::string storage;
  return std::string(to_plain_text(cell, storage));
}

}  // namespace slotwise::ingest
