#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/views.h"

namespace slotwise::ingest {

// A file is read before its view is known, so readers fill the columns of all views together.
using ColumnId = size_t;
constexpr size_t kMostColumns = 128;
using ColumnSet = std::bitset<kMostColumns>;

struct KnownColumn {
  std::string_view path;
  FieldType type;
  std::optional<ColumnId> parent;  // the struct that holds it
  bool is_struct = false;          // not a field itself: it only holds fields

  std::string_view name() const { return path.substr(path.rfind('.') + 1); }
  bool is_nested() const;  // its cells are arrays or objects
};

std::span<const KnownColumn> known_columns();
ColumnId column_id(std::string_view path);

// Lower case, with underscores for dots, spaces and the humps of camel case.
std::string snake_case(std::string_view name);
// By the name that a file gives it, however it is spelled or flattened.
std::optional<ColumnId> find_column(std::string_view name);

// Whether these columns hold a field, by itself or within its struct.
bool holds(const ColumnSet& columns, std::string_view path);
const View* recognise_view(const ColumnSet& columns);

}  // namespace slotwise::ingest
