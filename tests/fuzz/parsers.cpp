// libFuzzer's entry: every parser of ours gets the same bytes, and what it accepts must survive
// being written and read again. Keep what this finds as a case in tests/unit.

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "base/time.h"
#include "ingest/json_fields.h"
#include "ingest/python_repr.h"
#include "ingest/scalars.h"
#include "model/capacity_seconds.h"
#include "model/reservation_id.h"
#include "output/format.h"
#include "server/address.h"
#include "store/job_seconds.h"

namespace slotwise {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void check_time(std::string_view text) {
  if (const auto length = parse_duration(text)) require(to_micros(*length) >= 0);
  const auto time = parse_time(text);
  if (!time || !kAllTime.contains(to_second(time->utc()))) return;
  require(parse_time(format_time(time->utc())).value().utc() == time->utc());
}

void check_reservation_id(std::string_view text) {
  require(reservation_name(text).size() <= text.size());
  const auto id = ReservationId::parse(text);
  if (id) require(ReservationId::parse(id->text()).value().name == id->name);
}

void check_capacity_seconds(std::string_view bytes) {
  // Arbitrary bytes may repeat a second, which packing drops.
  const auto seconds =
      unpack_capacity_seconds(pack_capacity_seconds(unpack_capacity_seconds(bytes)));
  const auto is_in_minute = [](int second) { return second >= 0 && second < kMinute; };
  require(std::ranges::all_of(seconds, is_in_minute, &CapacitySecond::second_of_minute));
  require(unpack_capacity_seconds(pack_capacity_seconds(seconds)) == seconds);
}

std::string repacked(std::string_view bytes) {
  store::JobSecondsPacker packer;
  store::for_each_job_second(bytes, 0, [&](const JobSecond& second) { packer.add(second); });
  return std::string(packer.bytes());
}

void check_job_seconds(std::string_view bytes) {
  const std::string once = repacked(bytes);
  require(repacked(once) == once);
}

// Users' files may hold anything. A parser may refuse it, but only with an Error.
template <typename Parse>
void may_refuse(Parse parse) {
  try {
    parse();
  } catch (const Error& refusal) {
    require(*refusal.what() != 0);
  }
}

void check_cells(std::string_view text) {
  const auto cell = ingest::Cell::of(text);
  if (cell.is_null()) return;
  ingest::Spelling spelling;

  may_refuse([&] { ingest::to_integer(cell, spelling); });
  may_refuse([&] { ingest::to_time(cell, spelling); });
  may_refuse([&] { ingest::to_numeric_id(cell, spelling); });
  may_refuse([&] { ingest::python_repr_to_json(text); });
  may_refuse([&] { ingest::visit_job_resource(text, [](const Job&) {}); });
}

// The lines are a file's times. Each is the same whether or not its hour is known.
void check_known_hours(std::string_view text) {
  ingest::KnownHours hours;
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty()) continue;
    may_refuse([&] {
      ingest::Spelling spelling{.day_first = true};
      const Micros alone = ingest::to_time(ingest::Cell::of(line), spelling);
      require(ingest::to_time(ingest::Cell::of(line), spelling, &hours) == alone);
      require(ingest::to_time(ingest::Cell::of(line), spelling, &hours) == alone);
    });
  }
}

void check_address(std::string_view text) {
  require(server::HostAndPort::parse(text).host.size() <= text.size());
  const auto network = server::Network::parse(text);
  if (network) require(network->contains(text.substr(0, text.find('/'))));
}

void check_printable(std::string_view text) {
  require(std::ranges::none_of(output::printable(text),
                               [](unsigned char letter) { return letter < ' '; }));
}

}  // namespace
}  // namespace slotwise

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace slotwise;
  for (const auto check :
       {check_time, check_reservation_id, check_capacity_seconds, check_job_seconds, check_cells,
        check_known_hours, check_address, check_printable}) {
    check({data, size});
  }
  return 0;
}
