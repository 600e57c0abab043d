#pragma once

#include <map>
#include <optional>
#include <string>

#include "bigquery/client.h"
#include "store/writer.h"

namespace slotwise::bigquery {

// What the store remembers of syncing itself, in its properties: when, how it went, what it cost.
class Ledger {
 public:
  explicit Ledger(store::Connection& connection);
  void save(store::Writer& writer) const;

  Second last_read(const ViewAddress& view) const;  // in full; 0 for never
  void set_last_read(const ViewAddress& view, Second time);

  // When the oldest job was created that may change what the newest summary said; 0 for none yet.
  Second open_since(const ViewAddress& jobs) const;
  void set_open_since(const ViewAddress& jobs, Second time);

  std::optional<Second> last_attempt() const { return number("attempted"); }
  std::optional<Second> last_success() const { return number("succeeded"); }
  std::string last_error() const;  // empty if the last attempt succeeded
  // `routine` is what the attempt billed apart from backfill and resweep: the cost of the next one.
  void end_attempt(Second time, const std::string& error, const UsageByLocation& routine);

  void add_usage(Second time, const UsageByLocation& usage);
  UsageByLocation usage_in_month(Second time) const;  // of UTC
  UsageByLocation usage_ever() const { return usage("usage/"); }
  UsageByLocation routine_usage() const { return usage("routine/"); }

 private:
  std::optional<int64_t> number(const std::string& name) const;
  UsageByLocation usage(const std::string& prefix) const;

  std::map<std::string, std::string> entries_;
  std::map<std::string, std::string> stored_;
};

Usage total(const UsageByLocation& usage);
// At the on-demand price. Nothing if a location's price is unknown.
std::optional<double> cost_of(const UsageByLocation& usage, const Settings& settings);
bool is_over_budget(const Ledger& ledger, const Settings& settings, Second now);

// When the schedule syncs next: after the poll interval, or as much later as makes the rest of the
// month's budget last.
Second next_sync_time(const Ledger& ledger, const Settings& settings, Second now);

}  // namespace slotwise::bigquery
