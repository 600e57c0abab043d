#include "ingest/query_source.h"

#include <algorithm>

#include "base/text.h"
#include "ingest/timeline_runs.h"
#include "store/sql.h"

namespace slotwise::ingest {
namespace {

SelectedColumns select_known(const FileQuery& query) {
  SelectedColumns selected;
  for (const FileQuery::Column& column : query.columns) {
    const auto id = find_column(column.name);
    if (!id) continue;
    if (const auto [first, is_new] = selected.emplace(*id, &column); !is_new) {
      throw Error("{}: the columns '{}' and '{}' are both {}; remove one", query.file_name,
                  first->second->name, column.name, known_columns()[*id].path);
    }
  }
  return selected;
}

// An array that a file may spread over columns such as labels.key and labels.value.
struct SpreadArray {
  std::string_view name;
  std::string_view telling_member;  // every element has it
};
constexpr SpreadArray kSpreadArrays[] = {{"labels", "key"},
                                         {"referenced_tables", "table_id"},
                                         {"timeline", "elapsed_ms"},
                                         {"job_stages", "id"},
                                         {"per_second_details", "start_time"}};

// The JSON of the one element that a row holds; nothing if the file does not spread the array.
std::optional<std::string> element_sql(const FileQuery& query, const SpreadArray& array) {
  const std::string prefix = fmt::format("{}_", array.name);
  std::vector<std::string> pairs;
  std::optional<std::string> telling;
  for (const auto& [name, sql, type] : query.columns) {
    const std::string snake = snake_case(name);
    if (!snake.starts_with(prefix)) continue;
    const std::string member = snake.substr(prefix.size());
    // These are arrays within the array, whose rows cannot be told apart.
    if (member.starts_with("steps") || member == "input_stages") continue;
    pairs.push_back(store::quoted(member) + ", " + sql);
    if (member == array.telling_member) telling = sql;
  }
  if (!telling) return std::nullopt;
  return fmt::format("CASE WHEN {} IS NOT NULL THEN json_object({}) END", *telling,
                     join(pairs, ", "));
}

class QuerySource : public RowSource {
 public:
  QuerySource(const store::Database& database, FileQuery query)
      : query_(std::move(query)), connection_(database) {
    const std::string sql = plan();
    // A fetch waits until this buffer is full, so a large one would make the reading uneven.
    // It does not count the bytes of packed rows.
    connection_.execute(fmt::format("SET streaming_buffer_size = '{}'", packed_ ? "100KB" : "4MB"));
    explained([&] { result_ = connection_.stream(sql); });
    result_->read_ahead(query_.rows_ahead);
  }

  const Block* next() override {
    explained([&] { block_.rows = result_->next_chunk(); });
    if (std::exchange(started_, true) && block_.rows == 0) return nullptr;
    if (block_.rows > 0) point_to_chunk();
    rows_read_ += static_cast<double>(block_.rows);
    if (query_.dialect.is_gathered && block_.rows > 0) {
      block_.packed_seconds = &result_->column(ids_.size());
      block_.rows_before = &result_->column(ids_.size() + 1);
      rows_read_ = block_.rows_before->real(0);
    }
    return &block_;
  }

  Dialect dialect() const override { return query_.dialect; }

  std::optional<double> fraction_read() const override {
    if (!query_.expected_rows) return std::nullopt;
    return std::min(1.0, rows_read_ / std::max(1.0, *query_.expected_rows));
  }

 private:
  template <typename Step>
  void explained(Step step) {
    try {
      step();
    } catch (const Error& failure) {
      throw Error("{}", query_.explain(failure.what()));
    }
  }

  void point_to_chunk() {
    if (packed_) {
      packed_.emplace(result_->column(0).text(0), ids_.size());
      if (packed_->rows() != block_.rows)
        throw std::logic_error("DuckDB has regrouped packed rows");
    }
    for (size_t index = 0; index < ids_.size(); ++index) {
      block_.columns[ids_[index]] = packed_
                                        ? BlockColumn{.packed = &*packed_, .place_in_packed = index}
                                        : BlockColumn{&result_->column(index)};
    }
  }

  std::string add(ColumnId id, const std::string& sql) {
    ids_.push_back(id);
    block_.present.set(id);
    return fmt::format("{} AS k{}", sql, id);
  }

  std::string plan() {
    const SelectedColumns selected = select_known(query_);
    std::vector<std::string> columns;
    std::vector<std::string> names;
    for (const auto& [id, column] : selected) {
      columns.push_back(add(id, column->sql));
      names.push_back(fmt::format("k{}", id));
    }
    if (columns.empty()) return "SELECT 1 WHERE false";
    std::vector<std::string> gathered;
    for (const SpreadArray& array : kSpreadArrays) {
      const ColumnId id = column_id(array.name);
      const auto element = selected.contains(id) ? std::nullopt : element_sql(query_, array);
      if (!element) continue;
      columns.push_back(add(id, *element));
      gathered.push_back(
          fmt::format("to_json(list(k{0} ORDER BY position) FILTER (k{0} IS NOT NULL))", id));
    }
    if (const auto runs = gathered.empty()
                              ? timeline_runs_sql(query_, selected, join(columns, ", "))
                              : std::nullopt) {
      query_.dialect.is_gathered = true;
      return *runs;
    }
    std::string sql = fmt::format("SELECT {} FROM {}", join(columns, ", "), query_.from);
    if (gathered.empty() && query_.can_be_packed) {
      packed_.emplace();
      return fmt::format("SELECT packed_rows({}) FROM ({})", join(names, ", "), sql);
    }
    if (gathered.empty()) return sql;
    return store::sql_file(
        "ingest/gather_arrays",
        {{"rows", sql}, {"columns", join(names, ", ")}, {"arrays", join(gathered, ", ")}});
  }

  FileQuery query_;
  store::Connection connection_;
  std::optional<store::Result> result_;
  std::vector<ColumnId> ids_;  // of the result's columns
  std::optional<PackedRows> packed_;
  Block block_;
  bool started_ = false;
  double rows_read_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> open_query(const store::Database& database, FileQuery query) {
  return std::make_unique<QuerySource>(database, std::move(query));
}

}  // namespace slotwise::ingest
