#include "analysis/teams.h"

#include <set>

#include "analysis/filter_values.h"
#include "base/error.h"
#include "base/text.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

// In a pattern, * is any text and everything else is itself.
std::string matches(std::string_view expression, std::string_view pattern) {
  if (!pattern.contains('*')) return fmt::format("{} = {}", expression, store::quoted(pattern));
  std::string like;
  for (const char letter : pattern) {
    if (letter == '%' || letter == '_' || letter == '!') like += '!';
    like += letter == '*' ? '%' : letter;
  }
  return fmt::format("{} LIKE {} ESCAPE '!'", expression, store::quoted(like));
}

// One WHEN of the CASE. Adds the columns that it reads to `columns`.
std::string rule_sql(const Config& rule, std::set<std::string>& columns) {
  const std::string name = rule.text("name").value_or("");
  if (name.empty()) throw Error("{}: each [[teams]] rule needs a name", rule.source());
  std::vector<std::string> conditions;
  for (const std::string& project : rule.texts("projects")) {
    conditions.push_back(matches("project_id", project));
    columns.insert("project_id");
  }
  for (const std::string& user : rule.texts("users")) {
    conditions.push_back(matches("lower(user_email)", to_lower(user)));
    columns.insert("user_email");
  }
  for (const std::string_view label : rule.texts("labels")) {
    const size_t equals = label.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      throw Error("{}: the label '{}' of team '{}' must be KEY=VALUE", rule.source(), label, name);
    }
    conditions.push_back(matches(label_sql(label.substr(0, equals)), label.substr(equals + 1)));
    columns.insert("labels");
  }
  if (conditions.empty()) {
    throw Error("{}: team '{}' needs projects, users or labels", rule.source(), name);
  }
  return fmt::format("WHEN {} THEN {} ", join(conditions, " OR "), store::quoted(name));
}

}  // namespace

Dimension team_dimension(const Config& config) {
  std::set<std::string> columns;
  std::string rules;
  for (const Config& rule : config.tables("teams")) rules += rule_sql(rule, columns);
  std::string sql = store::quoted(kUnmapped);
  if (!rules.empty()) sql = fmt::format("CASE {}ELSE {} END", rules, sql);
  return {"team", "team", sql, {columns.begin(), columns.end()}};
}

std::vector<std::string> team_label_keys(const Config& config) {
  std::vector<std::string> keys;
  for (const Config& rule : config.tables("teams")) {
    for (const std::string& label : rule.texts("labels")) {
      keys.push_back(label.substr(0, label.find('=')));
    }
  }
  return keys;
}

}  // namespace slotwise::analysis
