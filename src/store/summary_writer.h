#pragma once

#include <map>
#include <optional>
#include <span>

#include "store/appender.h"
#include "store/demand.h"
#include "store/kept_hours.h"
#include "store/writer.h"

namespace slotwise::store {

// Replaces whole hours of a location with sums that were computed elsewhere, within a Writer's
// transaction. It throws Error for hours that are sealed or whose every job is stored.
class SummaryWriter {
 public:
  // With SumId::use among the sums, demand and waits are replaced too, and the hours become
  // summaries. Without it they must be summaries already.
  SummaryWriter(Writer& writer, const Keeping& keeping, Window hours, std::span<const SumId> sums);

  // Keys and measures are in the order of the sum's declaration.
  void add_sum(SumId id, Second start, std::span<const std::string_view> keys,
               std::span<const std::optional<int64_t>> measures);
  void add_demand(const DemandHour& demand);
  void add_wait(Second hour, std::string_view location, std::string_view reservation_id,
                Window wait);
  void finish();

 private:
  std::map<SumId, Appender> sums_;
  Appender demand_;
  Appender waits_;
};

// The hours for which a location's jobs were read one by one, in whole or in part, or are sealed.
WindowSet detailed_hours(const Coverage& coverage, const KeptHours& kept,
                         std::string_view location);

// Drops the summaries among these hours, so that their stored jobs count again. The same Writer
// must be given all of their jobs.
void give_back_to_facts(Writer& writer, const std::string& location, Window hours);

}  // namespace slotwise::store
