#include "analysis/window_options.h"

#include "analysis/selection.h"
#include "base/error.h"
#include "store/coverage.h"
#include "store/sql.h"

namespace slotwise::analysis {
namespace {

Window read_stored_window(store::Reader& reader) {
  const store::Coverage& coverage = store::coverage(reader);
  WindowSet stored(coverage.jobs().hull());
  // Rows are kept even outside the time that their file was said to cover.
  const Window read = stored.hull();
  const auto first_or_last = [](std::string_view function, Window within) {
    return fmt::format("(SELECT epoch_us({}(creation_time)) // 1000000 FROM job_facts WHERE {})",
                       function, store::times_in("creation_time", within));
  };
  store::Result extent =
      reader.query(fmt::format("SELECT min(period), max(period), {}, {} FROM peak_hours",
                               first_or_last("min", {0, read.empty() ? kForever : read.from}),
                               first_or_last("max", {read.to, kForever})));
  extent.next();
  for (size_t column = 0; column < 4; ++column) {
    const Window hour = Window{extent.integer(column), extent.integer(column) + 1}.outer(kHour);
    if (!extent.is_null(column) && stored.seconds_in(hour) == 0) stored.add(hour);
  }
  if (stored.empty()) {
    for (const auto& [source, windows] : coverage.sources) stored.add(windows);
  }
  return stored.hull();
}

}  // namespace

Window stored_window(store::Reader& reader) {
  return reader.cached<Window>("stored window", [&] { return read_stored_window(reader); });
}

Window invoice_month(std::string_view option, const std::string& month) {
  const auto first_day = parse_time(month + "-01");
  if (!first_day) throw UsageError("--{}: '{}' is not a month; write 2026-11", option, month);
  const Zone zone = Zone::pacific();
  const Second from = zone.from_wall_clock(to_second(first_day->wall_clock));
  return {from, zone.add_months(from, 1)};
}

bool has_window_option(const Options& options) {
  return options.has("from") || options.has("to") || options.has("last") || options.has("month");
}

Window requested_window(store::Reader& reader, const Request& request, const Zone& zone,
                        int64_t default_days) {
  const Options& options = request.options;
  const auto time_of = [&](std::string_view name) -> std::optional<Second> {
    const auto text = options.text(name);
    return text ? std::optional(to_second(zone.parse_option(name, *text))) : std::nullopt;
  };
  const auto from = time_of("from");
  const auto to = time_of("to");
  const auto last = options.duration("last");
  if (const auto month = options.text("month")) {
    if (from || to || last) throw UsageError("--month does not go with --from, --to or --last");
    return invoice_month("month", *month);
  }
  if (from && last) throw UsageError("--last does not go with --from");
  if (from && to) {
    if (*to <= *from) throw UsageError("--to must be later than --from");
    return {*from, *to};
  }

  const Window stored = stored_window(reader);
  const Second now = to_second(request.now);
  const Second data_end = stored.empty() || stored.contains(now - 1) ? now : stored.to;
  if (from) return {*from, data_end > *from ? data_end : std::max(now, zone.add_days(*from, 1))};
  const Second end = to.value_or(data_end);
  if (last) return {std::max<Second>(0, end - *last), end};
  const Second start = std::max<Second>(0, zone.add_days(end - 1, 1 - default_days));
  return {stored.from < end ? std::max(start, stored.from) : start, end};
}

}  // namespace slotwise::analysis
