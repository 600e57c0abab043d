#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/block.h"
#include "ingest/input_limits.h"
#include "ingest/nested.h"
#include "ingest/scalars.h"

namespace slotwise::ingest {

// Gives the cells of one row at a time their columns' types. A bad value throws Error, naming the
// file, the row, the column and the value.
class RowReader {
 public:
  // Reads the file again from its start, for a value that needs to know how the others are spelled.
  using Reopen = std::function<std::unique_ptr<RowSource>()>;

  RowReader(std::string file_name, Dialect dialect, Reopen reopen = {});

  // `number` counts the file's rows from 1; 0 keeps it out of messages.
  void move_to(const Block& block, size_t row, int64_t number) {
    block_ = &block;
    row_ = row;
    number_ = number;
  }
  const ColumnSet& present() const { return block_->present; }
  bool has(ColumnId id) const { return block_->present[id]; }
  // By itself or within its struct.
  bool may_have(ColumnId id) const {
    for (std::optional<ColumnId> holder = id; holder; holder = columns_[*holder].parent) {
      if (has(*holder)) return true;
    }
    return false;
  }
  const Spelling& spelling() const { return spelling_; }

  // Of an integer, which is never negative, a boolean or a time.
  std::optional<int64_t> number(ColumnId id) {
    // Values that Parquet has typed need only their range checked.
    if (const store::Column* chunk = block_->columns[id].chunk;
        chunk != nullptr && chunk->type() == rules_[id].native_type && !chunk->is_null(row_)) {
      const int64_t value = chunk->integer(row_);
      if (value >= rules_[id].least && value <= rules_[id].most) return value;
    }
    const int64_t value = converted_number(id);
    if (value == kNoNumber) return std::nullopt;
    return value;
  }
  // Of any other type, as FieldType describes it. It lasts until this column is read again.
  std::string_view text(ColumnId id) {
    const auto raw = written(id);
    if (raw && (raw->empty() || rules_[id].verbatim)) return *raw;
    return converted_text(id);
  }
  // The text exactly as written, where DuckDB holds it: a shortcut to tell that a cell repeats.
  std::optional<std::string_view> written(ColumnId id) const {
    return block_->columns[id].written(row_);
  }
  Value value(ColumnId id);
  // Empty unless this row stands for a run of a timeline's rows.
  std::string_view packed_seconds() const {
    return block_->packed_seconds == nullptr ? std::string_view()
                                             : block_->packed_seconds->text(row_);
  }

  // An empty row, or the header once more where files were joined.
  bool is_filler();
  [[noreturn]] void refuse(ColumnId id, std::string_view problem);
  [[noreturn]] void refuse_missing(std::string_view path, std::string_view remedy = {}) const;

 private:
  static constexpr int64_t kNoNumber = -1;  // an optional would be returned through memory

  struct Rule {
    store::ColumnType native_type = store::ColumnType::text;
    int64_t least = 0;
    int64_t most = 0;
    bool verbatim = false;
    bool numeric_id = false;
    bool is_prose = false;  // its outer spaces are its own
    bool may_spell_null = true;
  };
  // Most texts that need converting, such as labels and keywords, recur. So each column keeps some.
  struct Conversion {
    std::string written;
    std::string converted;
  };
  static constexpr size_t kConversionsKept = 1024;

  std::string_view tidy_text(ColumnId id) const;
  Cell cell(ColumnId id);
  template <typename Convert>
  auto checked(ColumnId id, Convert convert);
  int64_t converted_number(ColumnId id);
  std::string_view converted_text(ColumnId id);
  Conversion& conversion_of(ColumnId id, std::string_view written);
  std::string convert_text(ColumnId id, const Cell& cell);
  std::string place() const;

  std::string file_name_;
  Reopen reopen_;
  std::set<FieldType> surveyed_;
  Spelling spelling_;
  KnownHours hours_;
  std::span<const KnownColumn> columns_ = known_columns();
  std::vector<Rule> rules_;
  std::vector<std::vector<Conversion>> conversions_;
  std::vector<NestedReader> nested_;
  const Block* block_ = nullptr;
  size_t row_ = 0;
  int64_t number_ = 0;
};

}  // namespace slotwise::ingest
