#pragma once

#include <bitset>
#include <map>

#include "model/views.h"
#include "store/appender.h"
#include "store/key_numbers.h"

namespace slotwise::store {

// Appends the rows of the capacity timeline that can meet no other row, which spares merging them.
class NewMinutes {
 public:
  explicit NewMinutes(Connection& connection) : connection_(connection) {}

  // As Writer::add_row. Returns false, and adds nothing, if the table may have that minute.
  bool try_add(std::string_view location, const Row& row, Second time);
  void wait();  // until the rows are in the table

 private:
  using MinutesOfDay = std::bitset<kDay / kMinute>;

  Window stored_before(std::string_view location);

  Connection& connection_;
  const View& view_ = view(ViewId::reservations_timeline);
  size_t project_ = view_.index("project_id");
  size_t name_ = view_.index("reservation_name");
  std::map<std::string, Window, std::less<>> stored_before_;
  KeyNumbers reservations_;
  ankerl::unordered_dense::map<std::pair<uint32_t, Second>, MinutesOfDay> added_;
  InsertQueue queue_{connection_};
  Appender table_{connection_, std::string(view_.table), &queue_};
};

}  // namespace slotwise::store
