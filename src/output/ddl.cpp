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
  return comment(lapse.advice()) +
         fmt::format("ALTER CAPACITY {}\nSET OPTIONS (renewal_plan = 'NONE');\n",
                     object_name(lapse.pool, lapse.id));
}

std::string statement(const Cancellation& cancellation) {
  std::string advice = comment(cancellation.advice());
  if (cancellation.slots_to_keep > 0) return advice;
  return fmt::format("{}DROP CAPACITY {};\n", advice,
                     object_name(cancellation.pool, cancellation.id));
}

// Run early, the rest would pay for old and new commitments at once.
std::string guard(Second not_before) {
  const std::string time = format_time(to_micros(not_before));
  return fmt::format(
      "ASSERT CURRENT_TIMESTAMP() >= TIMESTAMP '{0}'\nAS 'Run the rest from {0}, when the old "
      "commitments have ended.';\n",
      time);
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

int Resize::step() const {
  const auto size = [](const ReservationSettings& settings) {
    return settings.slot_capacity + settings.most_autoscaled_slots();
  };
  return (size(to) > size(from) ? 2 : 0) + (to.slot_capacity > from.slot_capacity ? 1 : 0);
}

std::string Lapse::advice() const {
  const std::string stop = fmt::format("Before {}, stop commitment {} from renewing",
                                       format_time(to_micros(deadline)), id);
  if (slots_to_keep == 0) return stop + ".";
  return fmt::format(
      "{}, and once it has ended buy {} of its {} slots again. Or split {} slots off it (bq update "
      "--split) and stop only those.",
      stop, slots_to_keep, slot_count, slot_count - slots_to_keep);
}

std::string Cancellation::advice() const {
  const std::string what = slots_to_keep == 0 ? fmt::format("Cancel commitment {}", id)
                                              : fmt::format(
                                                    "Split {} slots off commitment {} (bq update "
                                                    "--split, as DDL cannot) and cancel them",
                                                    slot_count - slots_to_keep, id);
  return what + ". Flat-rate slots are no longer sold, so this cannot be undone.";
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
  if (change.not_before > 0) parts.push_back(guard(change.not_before));
  for (const Purchase& purchase : change.purchases) parts.push_back(statement(purchase));
  std::vector<Resize> resizes = change.resizes;
  std::ranges::stable_sort(resizes, {}, &Resize::step);
  for (const Resize& resize : resizes) parts.push_back(statement(resize));
  for (const FluidList& list : change.fluid_lists) parts.push_back(statement(list));
  for (const Cancellation& one : change.cancellations) parts.push_back(statement(one));
  return join(parts, "\n");
}

}  // namespace slotwise::output
