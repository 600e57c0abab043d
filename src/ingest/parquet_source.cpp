#include "ingest/parquet_source.h"

#include <algorithm>

#include "base/text.h"
#include "ingest/nested.h"
#include "ingest/query_source.h"
#include "store/sql.h"

namespace slotwise::ingest {
namespace {

struct Described {
  std::string name;
  std::string type;
};

class Projection {
 public:
  Projection(const store::Database& database, FileQuery& query)
      : connection_(database), query_(query) {}

  void add_all() {
    query_.expected_rows = connection_.integer("SELECT count(*) FROM " + query_.from);
    for (const auto& [name, type] : describe("*")) add(name, store::identifier(name), type);
  }

 private:
  std::vector<Described> describe(const std::string& columns) {
    std::vector<Described> described;
    auto result =
        connection_.query(fmt::format("DESCRIBE SELECT {} FROM {}", columns, query_.from));
    while (result.next())
      described.push_back({std::string(result.text(0)), std::string(result.text(1))});
    return described;
  }

  // A struct that only holds fields is taken apart, so that its other members are never read.
  void add(const std::string& name, const std::string& sql, const std::string& type) {
    const auto id = find_column(name);
    if (id && known_columns()[*id].is_struct && type.starts_with("STRUCT") && type.ends_with(')')) {
      for (const Described& member : describe(fmt::format("unnest({})", sql))) {
        add(name + '.' + member.name, fmt::format("{}[{}]", sql, store::quoted(member.name)),
            member.type);
      }
      return;
    }
    std::optional<std::string> flat;
    if (id && known_columns()[*id].type == FieldType::capacity_seconds &&
        type.starts_with("STRUCT") && type.ends_with(")[]")) {
      flat = flat_capacity_seconds(sql);
    }
    query_.columns.push_back({name, flat.value_or(readable(sql, type)), type});
  }

  // As a type that a Cell can hold. Timestamps are UTC whether or not the file says so.
  static std::string readable(const std::string& sql, std::string_view type) {
    if (type.ends_with(']') || type.starts_with("STRUCT") || type.starts_with("MAP")) {
      return fmt::format("to_json({})", sql);
    }
    for (const std::string_view native : {"VARCHAR", "BIGINT", "INTEGER", "DOUBLE", "FLOAT",
                                          "BOOLEAN", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE"}) {
      if (type == native) return sql;
    }
    if (type == "BLOB") return fmt::format("decode({})", sql);
    return sql + (type.starts_with("TIMESTAMP") ? "::TIMESTAMP" : "::VARCHAR");
  }

  // The form that pack_flat_capacity_seconds reads, where the members have their usual types.
  std::optional<std::string> flat_capacity_seconds(const std::string& sql) {
    const std::vector<Described> members = describe(fmt::format("unnest({}[1])", sql));
    std::vector<std::string> numbers;
    for (const std::string_view wanted : kCapacitySecondMembers) {
      const auto member = std::ranges::find(
          members, wanted, [](const Described& candidate) { return snake_case(candidate.name); });
      const bool found = member != members.end();
      std::string value = found ? fmt::format("s[{}]", store::quoted(member->name)) : "NULL";
      // pandas holds integers that may be null as doubles.
      if (found && member->type == "DOUBLE") value = fmt::format("nullif({}, 'nan')", value);
      if (numbers.empty() && !(found && member->type.starts_with("TIMESTAMP"))) return std::nullopt;
      numbers.push_back(numbers.empty() ? fmt::format("epoch_us({})", value) : value + "::BIGINT");
    }
    return fmt::format("flatten(list_transform({}, lambda s: [{}]))", sql, join(numbers, ", "));
  }

  store::Connection connection_;
  FileQuery& query_;
};

}  // namespace

std::unique_ptr<RowSource> open_parquet(const store::Database& database, const std::string& name,
                                        OpenFile file) {
  const std::string path = descriptor_path(file.get());
  FileQuery query{name, std::move(file), fmt::format("read_parquet({})", store::quoted(path))};
  query.dialect.may_have_fillers = false;
  query.explain = [name](std::string_view failure) {
    if (failure.contains("magic bytes") || failure.contains("too small")) {
      return name + " is a Parquet file that is cut off. Download it again";
    }
    return fmt::format("{} cannot be read as Parquet: {}", name,
                       failure.substr(0, failure.find('\n')));
  };
  try {
    Projection(database, query).add_all();
  } catch (const Error& failure) {
    throw Error("{}", query.explain(failure.what()));
  }
  return open_query(database, std::move(query));
}

}  // namespace slotwise::ingest
