#include "store/usual_runs.h"

#include <fmt/format.h>

#include "base/text.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

std::string property_of(std::string_view location) {
  return fmt::format("runs_unread_since/{}", location);
}

}  // namespace

std::string heavy_jobs(Window window, double least_slot_ms) {
  const Window lives{window.from - kJobLookback, window.to};
  return sql_file("store/heavy_jobs", {{"created", times_in("creation_time", lives)},
                                       {"in_use_from", std::to_string(window.from - kHour)},
                                       {"periods", seconds_in("period", lives.outer(kQuarterHour))},
                                       {"least_slot_ms", literal(least_slot_ms)}});
}

std::optional<Second> runs_unread_since(Reader& reader, std::string_view location) {
  return parse_number<Second>(reader.property(property_of(location)));
}

void set_runs_unread_since(Writer& writer, std::string_view location, std::optional<Second> time) {
  writer.set_property(property_of(location), time ? std::to_string(*time) : "");
}

}  // namespace slotwise::store
