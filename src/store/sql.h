#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/table.h"
#include "base/time.h"

namespace slotwise::store {

// Every value that reaches SQL goes through one of these.
std::string literal(const Value& value);
std::string quoted(std::string_view text);
std::string identifier(std::string_view name);

std::string is_in(std::string_view expression, const std::vector<std::string>& texts);
std::string seconds_in(std::string_view column, Window window);  // of a BIGINT column of seconds
std::string times_in(std::string_view column, Window window);    // of a TIMESTAMP column

// The file sql/<name>.sql with each ${key} replaced by its SQL. Replacements are not rescanned.
using Substitutions = std::vector<std::pair<std::string_view, std::string>>;
std::string sql_file(std::string_view name, const Substitutions& substitutions = {});

}  // namespace slotwise::store
