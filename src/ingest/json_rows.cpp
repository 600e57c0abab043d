#include "ingest/json_rows.h"

#include <simdjson.h>

#include <algorithm>
#include <deque>
#include <map>

#include "ingest/api_resources.h"
#include "ingest/input_limits.h"
#include "ingest/nested.h"
#include "ingest/resource_name.h"

namespace slotwise::ingest {
namespace {

namespace dom = simdjson::dom;

template <typename T>
std::optional<T> member_of(dom::object object, std::string_view key) {
  T value;
  if (object[key].get(value) != simdjson::SUCCESS) return std::nullopt;
  return value;
}

// The column that each key names. Rows list their keys in the same order, so the key that came
// next last time is tried first.
class KeyIndex {
 public:
  std::optional<ColumnId> find(std::string_view key) {
    if (last_->next == nullptr || last_->next->key != key) {
      auto found = entries_.find(key);
      if (found == entries_.end()) {
        if (entries_.size() >= kMostKeys) return find_column(key);
        found = entries_.emplace(key, Entry{std::string(key), find_column(key)}).first;
      }
      last_->next = &found->second;
    }
    last_ = last_->next;
    return last_->id;
  }

 private:
  struct Entry {
    std::string key;
    std::optional<ColumnId> id;
    Entry* next = nullptr;
  };
  static constexpr size_t kMostKeys = 4096;

  std::map<std::string, Entry, std::less<>> entries_;
  Entry start_;
  Entry* last_ = &start_;
};

}  // namespace

class JsonRows::Builder {
 public:
  Block block;
  bool has_api_resources = false;

  Builder() { std::ignore = parser_.allocate(0, kDeepestNesting); }

  simdjson::error_code add_record(std::string_view json) {
    if (documents_used_ == documents_.size()) documents_.emplace_back();
    dom::object record;
    const auto failure =
        parser_.parse_into_document(documents_[documents_used_], json.data(), json.size())
            .get(record);
    if (failure != simdjson::SUCCESS) return failure;
    ++documents_used_;
    add_object(record);
    return simdjson::SUCCESS;
  }

  void clear(const ColumnSet& present) {
    block.rows = 0;
    block.present = present;
    for (BlockColumn& column : block.columns) column.cells.clear();
    // Documents are reused, except those that a long record has made large.
    for (dom::document& document : documents_) {
      if (document.capacity() > kMebibyte / 256) document = {};
    }
    documents_used_ = 0;
    nested_.clear();
    texts_.clear();
  }

 private:
  void set(ColumnId id, dom::element value) {
    if (std::string_view text; value.get(text) == simdjson::SUCCESS) {
      block.add_cell(id) = Cell::of(text);
      return;
    }
    std::string digits;
    const bool is_nested = value.is_object() || value.is_array();
    Cell& cell = block.add_cell(id) =
        json_cell(is_nested ? nested_.emplace_back(value) : value, digits);
    if (!digits.empty()) cell.text = texts_.emplace_back(std::move(digits));
  }
  void set(std::string_view column, std::string_view text) {
    if (!text.empty()) block.add_cell(column_id(column)) = Cell::of(text);
  }

  void add_object(dom::object object) {
    if (!is_row(object)) {
      if (add_resource(object) || add_page(object) || add_pandas_table(object)) return;
    }
    add_row(object);
  }

  // A shortcut: rows nearly always have an ID among their first keys, and nothing else does.
  static bool is_row(dom::object object) {
    for (const auto [key, value] : object) {
      if (key == "jobReference" || key == "name") return false;
      if (key.ends_with("_id") && value.is_string()) return true;
    }
    return false;
  }

  void add_row(dom::object row) {
    for (const auto [key, value] : row) {
      if (const auto id = keys_.find(key)) set(*id, value);
    }
    ++block.rows;
  }

  void set_members(dom::object resource, std::span<const ResourceMember> members) {
    for (const auto& [column, pointer, omitted] : members) {
      const ColumnId id = column_id(column);
      block.present.set(id);
      if (dom::element value; resource.at_pointer(pointer).get(value) == simdjson::SUCCESS) {
        set(id, value);
      } else if (omitted == kZero) {
        block.add_cell(id) = Cell::of(Cell::Kind::integer, 0);
      }
    }
    has_api_resources = true;
    ++block.rows;
  }

  bool add_resource(dom::object resource) {
    if (member_of<dom::object>(resource, "jobReference")) {
      if (resource["jobComplete"].is_bool()) {
        throw BadValue("is a raw reply to a query. Save the rows with `bq query --format=json`");
      }
      set_members(resource, kJobMembers);
      return true;
    }
    const auto name =
        ResourceName::parse(member_of<std::string_view>(resource, "name").value_or(""));
    if (!name) return false;
    set("project_id", name->project);
    set("location", name->location);
    set("reservation_name", name->reservation);
    set("capacity_commitment_id", name->commitment);
    set("assignment_id", name->assignment);
    if (!name->assignment.empty()) {
      set_assignee(resource);
      set_members(resource, kAssignmentMembers);
    } else if (!name->commitment.empty()) {
      set_members(resource, kCommitmentMembers);
    } else {
      set_members(resource, kReservationMembers);
    }
    return true;
  }

  // projects/X, folders/N or organizations/N
  void set_assignee(dom::object assignment) {
    const auto parts = split(member_of<std::string_view>(assignment, "assignee").value_or(""), '/');
    if (parts.size() != 2 || !parts[0].ends_with('s')) return;
    set("assignee_type", parts[0].substr(0, parts[0].size() - 1));
    set("assignee_id", parts[1]);
  }

  void add_objects(dom::array objects) {
    for (const dom::element element : objects) {
      if (!element.is_object()) throw BadValue("lists something that is not an object");
      add_object(element.get_object().value_unsafe());
    }
  }

  bool add_page(dom::object page) {
    for (const std::string_view key : kPageKeys) {
      if (const auto resources = member_of<dom::array>(page, key)) {
        add_objects(*resources);
        return true;
      }
    }
    // An empty page, or the token that bq prints after a list.
    return std::all_of(page.begin(), page.end(), [](dom::key_value_pair member) {
      return member.key == "nextPageToken" || member.key == "kind" || member.key == "etag";
    });
  }

  // DataFrame.to_json, in each `orient` that names its columns.
  bool add_pandas_table(dom::object table) {
    if (const auto data = member_of<dom::array>(table, "data")) {
      const auto names = member_of<dom::array>(table, "columns");
      names ? add_listed_rows(*names, *data) : add_objects(*data);
      return true;
    }
    const auto is_object = [](dom::key_value_pair member) { return member.value.is_object(); };
    if (!std::all_of(table.begin(), table.end(), is_object)) return false;
    const auto is_column = [](dom::key_value_pair member) {
      return find_column(member.key).has_value();
    };
    if (std::any_of(table.begin(), table.end(), is_column)) {
      add_columns(table);
    } else {
      for (const auto [index, row] : table) add_object(row.get_object().value_unsafe());
    }
    return true;
  }

  void add_listed_rows(dom::array names, dom::array rows) {
    for (const dom::element row : rows) {
      if (!row.is_array() || dom::array(row).size() != names.size()) {
        throw BadValue("has a row that does not match its columns");
      }
      auto name = names.begin();
      for (const dom::element value : dom::array(row)) {
        const auto id = (*name).is_string() ? keys_.find(std::string_view(*name)) : std::nullopt;
        if (id) set(*id, value);
        ++name;
      }
      ++block.rows;
    }
  }

  // {column: {index: value}}, where every column lists the same indexes.
  void add_columns(dom::object table) {
    const size_t first_row = block.rows;
    std::optional<dom::object> first;
    for (const auto [name, column] : table) {
      const auto id = find_column(name);
      if (!id) continue;
      const dom::object values = column.get_object().value_unsafe();
      if (!first) first = values;
      if (!std::equal(values.begin(), values.end(), first->begin(), first->end(),
                      [](auto one, auto other) { return one.key == other.key; })) {
        throw BadValue("is a pandas table whose column {} has other rows than the rest", name);
      }
      block.rows = first_row;
      for (const auto [index, value] : values) {
        set(*id, value);
        ++block.rows;
      }
    }
  }

  dom::parser parser_;
  std::deque<dom::document> documents_;  // what the block's cells point into
  size_t documents_used_ = 0;
  std::deque<dom::element> nested_;
  std::deque<std::string> texts_;
  KeyIndex keys_;
};

JsonRows::JsonRows() : builder_(std::make_unique<Builder>()) {}
JsonRows::~JsonRows() = default;

void JsonRows::add_record(std::string_view json) {
  const simdjson::error_code failure = builder_->add_record(json);
  if (failure == simdjson::UTF8_ERROR) {
    throw BadValue("is not UTF-8. Save the file as UTF-8, or convert it with iconv");
  }
  if (failure == simdjson::DEPTH_ERROR) {
    throw BadValue("is nested more than {} deep", kDeepestNesting);
  }
  if (failure != simdjson::SUCCESS) {
    throw BadValue("is not valid JSON ({})", simdjson::error_message(failure));
  }
}

bool JsonRows::try_add_record(std::string_view json) {
  return builder_->add_record(json) == simdjson::SUCCESS;
}

void JsonRows::clear(const ColumnSet& present) { builder_->clear(present); }
const Block& JsonRows::block() const { return builder_->block; }
bool JsonRows::has_api_resources() const { return builder_->has_api_resources; }

}  // namespace slotwise::ingest
