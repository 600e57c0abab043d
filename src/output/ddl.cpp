#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "output/change.h"
#include "output/format.h"

namespace slotwise::output {
namespace {

// GoogleSQL's strings and quoted names take the same escapes.
std::string quoted(std::string_view text, char quote) {
  std::string result(1, quote);
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ' || code == 0x7f) {
      result += fmt::format("\\x{:02x}", code);
      continue;
    }
    if (letter == quote || letter == '\\') result += '\\';
    result += letter;
  }
  return result + quote;
}

std::string object_name(const Pool& pool, std::string_view name) {
  return quoted(fmt::format("{}.region-{}.{}", pool.admin_project, to_lower(pool.location), name),
                '`');
}

std::string comment(std::string_view text) { return commented("--", printable(text)); }

std::string statement(const Resize& resize) {
  std::vector<std::string> options;
  const auto add = [&](std::string_view option, int64_t ReservationSettings::* field) {
    if (resize.from.*field == resize.to.*field) return;
    options.push_back(fmt::format("{} = {}", option, resize.to.*field));
  };
  add("slot_capacity", &ReservationSettings::slot_capacity);
  add("autoscale_max_slots", &ReservationSettings::autoscale_max_slots);
  add("max_slots", &ReservationSettings::max_slots);
  return fmt::format("ALTER RESERVATION {}\nSET OPTIONS ({});\n",
                     object_name(resize.pool, resize.name), join(options, ", "));
}

std::string statement(const Purchase& purchase) {
  return comment(
             "A commitment cannot be cancelled, and renews unless its renewal plan is changed.") +
         fmt::format("CREATE CAPACITY {}\nOPTIONS (slot_count = {}, plan = {}, edition = {});\n",
                     object_name(purchase.pool, purchase.id), purchase.slot_count,
                     quoted(purchase.plan, '\''), quoted(purchase.pool.edition, '\''));
}

std::string statement(const Lapse& lapse) {
  if (lapse.slots_to_keep > 0) return comment(lapse.advice());
  return comment(lapse.advice()) +
         fmt::format("ALTER CAPACITY {}\nSET OPTIONS (renewal_plan = 'NONE');\n",
                     object_name(lapse.pool, lapse.id));
}

std::string statement(const FluidList& list) {
  std::vector<std::string> names(list.names.size());
  std::ranges::transform(list.names, names.begin(), [](auto& name) { return quoted(name, '\''); });
  const std::string option =
      fmt::format("region-{}.{}", to_lower(list.location), kFluidScalingOption);
  const std::string warning =
      list.old_list_known
          ? ""
          : comment("This replaces the whole list, and today's is unknown. First look it up in") +
                comment("INFORMATION_SCHEMA.PROJECT_OPTIONS and add any names that it holds.");
  return fmt::format("{}ALTER PROJECT {}\nSET OPTIONS ({} = [{}]);\n", warning,
                     quoted(list.admin_project, '`'), quoted(option, '`'), join(names, ", "));
}

}  // namespace

bool Resize::shrinks() const {
  const auto size = [](const ReservationSettings& settings) {
    return settings.slot_capacity + settings.most_autoscaled_slots();
  };
  return size(to) < size(from);
}

std::string Lapse::advice() const {
  const std::string before = fmt::format("Before {}", format_time(to_micros(deadline)));
  if (slots_to_keep == 0) return fmt::format("{}, stop commitment {} from renewing.", before, id);
  return fmt::format(
      "{}, split {} slots off commitment {} (bq update --split) and set their renewal plan to "
      "NONE.",
      before, slot_count - slots_to_keep, id);
}

std::string commented(std::string_view marker, std::string_view text) {
  std::string lines;
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (const std::string_view line : split(text, '\n')) {
    lines += fmt::format("{}{}{}\n", marker, line.empty() ? "" : " ", printable(line));
  }
  return lines;
}

// Commitments come before the baselines that they cover, so that none is billed at the full price.
std::string to_ddl(const Change& change) {
  std::vector<std::string> parts;
  std::string remarks;
  for (const std::string& remark : change.remarks) remarks += comment(remark);
  if (!remarks.empty()) parts.push_back(remarks);
  for (const Lapse& lapse : change.lapses) parts.push_back(statement(lapse));
  for (const Purchase& purchase : change.purchases) parts.push_back(statement(purchase));
  for (const bool shrinking : {true, false}) {
    for (const Resize& resize : change.resizes) {
      if (resize.shrinks() == shrinking) parts.push_back(statement(resize));
    }
  }
  for (const FluidList& list : change.fluid_lists) parts.push_back(statement(list));
  return join(parts, "\n");
}

}  // namespace slotwise::output
