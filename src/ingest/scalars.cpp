#include "ingest/scalars.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/text.h"

namespace slotwise::ingest {
namespace {

using Kind = Cell::Kind;

constexpr std::string_view kDigits = "0123456789";
constexpr double kLargestExactDouble = 9'007'199'254'740'992.0;

bool all_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}
bool all_zeros(std::string_view text) {
  return text.find_first_not_of('0') == std::string_view::npos;
}

[[noreturn]] void refuse_as_rounded() {
  throw BadValue(
      "has lost digits, as happens when a spreadsheet or pandas rounds a long number. Import the "
      "file as BigQuery wrote it, or make a new one with `slotwise export-sql`");
}
[[noreturn]] void refuse_as_not_whole() { throw BadValue("is not a whole number"); }

int64_t whole(double value) {
  if (value != std::floor(value) || std::abs(value) > 9e18) refuse_as_not_whole();
  return static_cast<int64_t>(value);
}

// Spaces of any width and apostrophes only ever group digits.
std::string with_one_grouping_mark(std::string_view text) {
  std::string marked(text);
  for (const std::string_view mark : {"\u00a0", "\u202f", "\u2009", "\u2019", "'"}) {
    for (size_t at = marked.find(mark); at != std::string::npos; at = marked.find(mark, at)) {
      marked.replace(at, mark.size(), " ");
    }
  }
  return marked;
}

// In 1,000 or 1.000, whether the mark starts a fraction.
bool starts_fraction(char mark, std::string_view after, Spelling& spelling) {
  // A locale's decimal mark is never its separator, and these columns hold no fractions.
  const bool must_group = mark == ',' ? spelling.separator == ',' || !all_zeros(after)
                                      : spelling.separator == ';' && !all_zeros(after);
  if (spelling.decimal_point != spelling.decimal_comma) {
    const bool is_decimal_mark = spelling.decimal_point == (mark == '.');
    spelling.trusted_decimal_mark |= is_decimal_mark || !must_group;
    return is_decimal_mark;
  }
  if (must_group) return false;
  throw AmbiguousValue(
      "is ambiguous: its '{}' may group thousands or start a fraction. Save whole numbers without "
      "either",
      mark);
}

std::string ungrouped(std::string_view text, Spelling& spelling) {
  const size_t first = text.find_first_not_of(kDigits);
  if (first == std::string_view::npos) return std::string(text);
  const char mark = text[first];
  const std::vector<std::string_view> groups = split(text, mark);
  // Indian grouping has pairs before the last three digits.
  const auto fits = [](std::string_view group) { return group.size() == 2 || group.size() == 3; };
  if (!std::string_view(",. ").contains(mark) || first == 0 || first > 3 ||
      groups.back().size() != 3 || !std::ranges::all_of(std::span(groups).subspan(1), fits)) {
    refuse_as_not_whole();
  }
  if (groups.size() > 2 && mark != ' ') {
    (mark == ',' ? spelling.decimal_point : spelling.decimal_comma) = true;
  }
  return join(groups, "");
}

// 7200.0, 7200,00, 7,200 or 7 200, as pandas and spreadsheets write whole numbers.
int64_t formatted_integer(std::string_view written, Spelling& spelling) {
  const std::string marked = with_one_grouping_mark(written);
  std::string_view text = marked;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);

  const size_t last = text.find_last_of(".,");
  if (last != std::string_view::npos && text.find(text[last]) == last) {
    const std::string_view before = text.substr(0, last);
    const std::string_view after = text.substr(last + 1);
    if (!all_digits(after)) refuse_as_not_whole();
    const bool may_group =
        after.size() == 3 && before.size() <= 3 && all_digits(before) && !before.starts_with('0');
    if (!may_group) (text[last] == '.' ? spelling.decimal_point : spelling.decimal_comma) = true;
    if (!may_group || starts_fraction(text[last], after, spelling)) {
      if (!all_zeros(after)) refuse_as_not_whole();
      text = before;
    }
  }
  const auto number = parse_number<int64_t>(ungrouped(text, spelling));
  if (!number) refuse_as_not_whole();
  return negative ? -*number : *number;
}

int64_t text_to_integer(std::string_view text, Spelling& spelling) {
  if (const auto number = parse_number<int64_t>(text)) return *number;
  if (!text.contains('e') && !text.contains('E')) return formatted_integer(text, spelling);
  refuse_rounded(text);
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  const auto number = parse_number<double>(pointed);
  if (!number) refuse_as_not_whole();
  return whole(*number);
}

}  // namespace

void refuse_rounded(std::string_view text) {
  const size_t mark = text.find("E+");
  if (mark == std::string_view::npos || mark == 0) return;
  const std::string_view mantissa = text.substr(0, mark);
  const auto exponent = parse_number<size_t>(text.substr(mark + 2));
  if (!exponent || mantissa.find_first_not_of("0123456789.,") != std::string_view::npos) return;
  const size_t decimals = mantissa.size() > 2 ? mantissa.size() - 2 : 0;
  if (decimals < *exponent) refuse_as_rounded();
}

int64_t to_integer(const Cell& cell, Spelling& spelling) {
  if (cell.kind == Kind::integer) return cell.integer;
  if (cell.kind == Kind::real) return whole(cell.real);
  if (cell.kind != Kind::text) refuse_as_not_whole();
  return text_to_integer(trim(cell.text), spelling);
}

bool to_boolean(const Cell& cell) {
  if (cell.kind == Kind::boolean) return cell.integer != 0;
  if (cell.text == "false") return false;
  std::string digits;
  const std::string word = to_lower(trim(to_plain_text(cell, digits)));
  const auto is_one_of = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, word);
  };
  if (is_one_of({"false", "0", "0.0", "f", "no", "n"})) return false;
  if (is_one_of({"true", "1", "1.0", "t", "yes", "y"})) return true;
  throw BadValue("is neither true nor false");
}

std::string_view to_plain_text(const Cell& cell, std::string& storage) {
  switch (cell.kind) {
    case Kind::null:
    case Kind::text:
      return cell.text;
    case Kind::boolean:
      return cell.integer != 0 ? "true" : "false";
    case Kind::integer:
      return storage = std::to_string(cell.integer);
    case Kind::real:
      if (std::abs(cell.real) >= kLargestExactDouble) refuse_as_rounded();
      return storage = fmt::format("{}", cell.real);
    default:
      throw BadValue("is not text");
  }
}

std::string to_numeric_id(const Cell& cell, Spelling& spelling) {
  constexpr size_t kDigitsOfSpreadsheet = 15;
  std::string digits;
  const std::string_view written = to_plain_text(cell, digits);
  std::string id = with_one_grouping_mark(written);
  if (id.find_first_not_of("0123456789., eE+") != std::string::npos) return std::string(written);
  if (id.contains('+')) refuse_as_rounded();
  if (id.contains('e') || id.contains('E')) return std::string(written);
  const size_t mark = id.find_last_of(".,");
  if (mark != std::string::npos && id.size() - mark <= 3 && all_zeros(id.substr(mark + 1))) {
    id.resize(mark);
  }
  id = ungrouped(id, spelling);
  // A real ID ends in this many zeros once in ten thousand times.
  if (spelling.separator != 0 && id.size() >= kDigitsOfSpreadsheet + 4 &&
      all_zeros(id.substr(kDigitsOfSpreadsheet))) {
    refuse_as_rounded();
  }
  return id;
}

}  // namespace slotwise::ingest
