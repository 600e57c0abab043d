#include "store/sql.h"

#include <algorithm>

#include "base/error.h"
#include "base/resources.h"
#include "base/text.h"

namespace slotwise::store {
namespace {

std::string enclose(std::string_view text, char quote) {
  std::string enclosed(1, quote);
  for (const char letter : text) enclosed.append(letter == quote ? 2 : 1, letter);
  return enclosed + quote;
}

}  // namespace

std::string quoted(std::string_view text) { return enclose(text, '\''); }
std::string identifier(std::string_view name) { return enclose(name, '"'); }

std::string literal(const Value& value) {
  if (is_null(value)) return "NULL";
  if (const auto* text = std::get_if<std::string>(&value)) return enclose(*text, '\'');
  if (const auto* time = std::get_if<Time>(&value)) {
    return fmt::format("make_timestamp({}::BIGINT)", time->micros);
  }
  return to_text(value);
}

std::string is_in(std::string_view expression, const std::vector<std::string>& texts) {
  if (texts.empty()) return "false";
  std::vector<std::string> literals;
  literals.reserve(texts.size());
  for (const std::string& text : texts) literals.push_back(enclose(text, '\''));
  // From six values on, DuckDB makes IN a join, which reads every row. A list is tested in the
  // scan.
  const bool is_list = texts.size() >= 6 && texts.size() <= 32;
  return is_list ? fmt::format("list_contains([{}], {})", join(literals, ", "), expression)
                 : fmt::format("{} IN ({})", expression, join(literals, ", "));
}

std::string seconds_in(std::string_view column, Window window) {
  return fmt::format("({0} >= {1} AND {0} < {2})", column, window.from, window.to);
}

std::string times_in(std::string_view column, Window window) {
  return fmt::format("({0} >= {1} AND {0} < {2})", column, literal(Time::at(window.from)),
                     literal(Time::at(window.to)));
}

std::string sql_file(std::string_view name, const Substitutions& substitutions) {
  std::string_view rest = resource(fmt::format("sql/{}.sql", name));
  std::string sql;
  for (size_t start = rest.find("${"); start != std::string_view::npos; start = rest.find("${")) {
    const size_t end = rest.find('}', start);
    const std::string_view key = rest.substr(start + 2, end - start - 2);
    const auto found = std::ranges::find(substitutions, key, &Substitutions::value_type::first);
    if (found == substitutions.end()) {
      throw std::logic_error(fmt::format("sql/{}.sql needs {}", name, key));
    }
    sql.append(rest.substr(0, start)).append(found->second);
    rest.remove_prefix(end + 1);
  }
  return sql.append(rest);
}

}  // namespace slotwise::store
