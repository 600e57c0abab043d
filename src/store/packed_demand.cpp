#include "store/packed_demand.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "store/demand_packing.h"
#include "store/pieces.h"
#include "store/sql.h"

namespace slotwise::store {
namespace {

// SQL for at least the hours that `time` touches.
std::string hours_touching(const WindowSet& time) {
  constexpr size_t kMostListed = 500;  // each row is compared with the whole list
  std::string in_hull = seconds_in("period", time.hull().outer(kHour));
  if (time.size() <= 1) return in_hull;
  std::vector<Second> hours;
  for (const Window window : time) {
    for (Second hour = floor_to(window.from, kHour); hour < window.to; hour += kHour) {
      if (hours.size() == kMostListed) return in_hull;
      hours.push_back(hour);
    }
  }
  // Unlike IN, this is tested before the other columns are read.
  return fmt::format("{} AND list_contains([{}], period)", in_hull, fmt::join(hours, ", "));
}

}  // namespace

PackedDemand::PackedDemand(Connection& connection, const WindowSet& time,
                           const std::string& where) {
  const auto turn = connection.turn();
  Result rows =
      connection.stream(fmt::format("SELECT period, location, reservation_id, edition, "
                                    "coalesce(short_seconds, long_seconds) FROM demand_hours "
                                    "WHERE {} AND ({})",
                                    hours_touching(time), where));
  while (rows.next()) {
    if (time.seconds_in({rows.integer(0), rows.integer(0) + kHour}) == 0) continue;
    hours_.push_back({rows.integer(0), std::string(rows.text(1)), std::string(rows.text(2)),
                      std::string(rows.text(3)), std::string(rows.text(4))});
  }
  const auto order = [](const PackedHour& row) {
    return std::tie(row.hour, row.location, row.reservation_id);
  };
  std::ranges::sort(hours_, {}, order);
}

void PackedDemand::scan(Window window, const DemandVisitor& visit) const {
  std::vector<DemandSecond> room(kHour);
  for (auto row = std::ranges::upper_bound(hours_, window.from - kHour, {}, &PackedHour::hour);
       row != hours_.end() && row->hour < window.to; ++row) {
    const auto seconds = unpack_demand(row->hour, row->seconds, window, room);
    if (!seconds.empty()) {
      visit({row->hour, row->location, row->reservation_id, row->edition, seconds});
    }
  }
}

std::vector<Window> demand_pieces(Connection& connection, Window window) {
  constexpr int64_t kRowsInPiece = 5000;  // 50 MB if every second is busy
  return even_pieces(connection, "demand_hours", window.outer(kHour), kDay, kRowsInPiece);
}

void scan_demand(Connection& connection, const WindowSet& time, const std::string& where,
                 const DemandVisitor& visit) {
  const Window hull = time.hull();
  for (const Window piece :
       hull.seconds() <= kDay ? std::vector{hull} : demand_pieces(connection, hull)) {
    const WindowSet within = time.clip(piece);
    if (!within.empty()) PackedDemand(connection, within, where).scan(hull, visit);
  }
}

}  // namespace slotwise::store
