#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace slotwise::bigquery {

using ColumnPaths = std::set<std::string, std::less<>>;  // with dots between nested names

// A JSON object that BigQuery sent. Its parts are named by JSON pointers, such as /status/state.
class Reply {
 public:
  static std::optional<Reply> parse(const std::string& body);

  std::string_view text(std::string_view pointer) const;           // empty if absent
  std::optional<int64_t> integer(std::string_view pointer) const;  // which comes in quotes
  bool is_true(std::string_view pointer) const;
  std::string json() const;
  ColumnPaths column_paths() const;  // of its schema

 private:
  friend class Page;
  struct Document;
  std::shared_ptr<const Document> document_;
};

// BigQuery sends every scalar as text. Null is empty.
using Cells = std::span<const std::string_view>;

// The rows in a reply. Every query of ours has only scalar columns.
class Page {
 public:
  Page(Reply reply, size_t columns);  // throws Error if the rows have another shape

  size_t size() const { return cells_.size() / columns_; }
  Cells operator[](size_t row) const { return Cells(cells_).subspan(row * columns_, columns_); }

 private:
  Reply reply_;
  size_t columns_;
  std::vector<std::string_view> cells_;
};

// The values in a JSON object of scalars, in order, as Cells would hold them. Throws Error.
std::vector<std::string> member_texts(std::string_view json);

// JSON text without the members of this name, at any depth. Empty text stays empty.
std::string without_member(std::string_view json, std::string_view name);

}  // namespace slotwise::bigquery
