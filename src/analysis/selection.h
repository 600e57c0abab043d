#pragma once

#include <string>
#include <vector>

#include "base/answer.h"
#include "base/request.h"
#include "base/window_set.h"
#include "base/zone.h"
#include "model/capacity.h"
#include "store/store.h"

namespace slotwise::analysis {

// Something to group by. Its SQL reads the columns that job_facts and job_use share.
struct Dimension {
  std::string name;                         // as --by spells it, without a label's key
  std::string column;                       // in the answer
  std::string sql;                          // gives text
  std::vector<std::string> stored_columns;  // that the SQL reads
};

// The filters of a request. Within one list any value matches; labels must all match.
struct Filters {
  std::vector<std::string> projects;
  std::vector<std::string> reservation_ids;  // short names are resolved; may hold kOnDemand
  std::vector<std::string> users;
  std::vector<std::string> job_types;
  std::vector<std::string> locations;
  std::vector<std::string> editions;
  std::vector<std::string> teams;
  std::vector<std::string> labels;  // KEY=VALUE
  std::vector<std::string> query_hashes;
};

// What --reservation calls the jobs that ran in none.
constexpr std::string_view kOnDemand = "(on-demand)";

// The table that a filter or dimension will be applied to, for the name of its time column.
enum class Rows : uint8_t { use, jobs };

// A request's window, zone and filters, read once and applied the same way by every answer.
class Selection {
 public:
  // Without window options it is the last `default_days` days of stored data. --month is the
  // invoice month. Throws UsageError for a bad option.
  Selection(store::Reader& reader, const Request& request, int64_t default_days = 30);

  Window window;
  Zone zone;
  Filters filters;

  store::Reader& reader() const { return *reader_; }
  const Request& request() const { return *request_; }
  const CapacityHistory& capacity() const;

  Selection over(Window other) const;
  Selection period_before() const;  // as long as this one, ending where it starts
  Selection unfiltered() const;

  // The filters as SQL, without the window. "true" if there are none.
  std::string where(Rows rows = Rows::use) const;
  // The view job_counts, within the window and the filters, for a FROM clause.
  std::string job_counts() const;
  std::vector<std::string> filtered_columns() const;
  // Whether a filter picks among the jobs of a reservation, rather than whole reservations.
  bool filters_jobs() const;
  // Whether the location, edition and reservation filters let these through.
  bool includes(const Pool& pool) const;
  bool includes(const ReservationHistory& reservation, const ReservationSettings& settings) const;

  // One name of --by: project, user, reservation, query, label:KEY, job_type, location, edition,
  // team or reason; for Rows::jobs also statement_type and state. Throws UsageError.
  Dimension dimension(std::string_view name, Rows rows = Rows::use) const;
  std::vector<Dimension> by(Rows rows = Rows::use) const;  // those of the request

  // Within the window, when the job views were read: in one location, or in any selected one.
  WindowSet covered(std::string_view location = {}) const;

  // Within the window, the hours of the selected locations for which only sums are stored.
  WindowSet kept() const;
  // Where per-second figures are unknown: the kept hours, if a filter picks among jobs.
  WindowSet without_seconds() const { return filters_jobs() ? kept() : WindowSet(); }
  // For an answer that lists or reads single jobs.
  void note_missing_jobs(std::vector<std::string>& notes) const;

  // An answer with these columns, the `window` section and the notes on coverage.
  Answer answer(std::vector<std::string> columns) const;

 private:
  store::Reader* reader_;
  const Request* request_;
};

// From the first to the last moment that the store knows of jobs, or else of capacity.
Window stored_window(store::Reader& reader);

// Every reservation ID in the capacity views or in the use of jobs, with the free pool.
const std::vector<std::string>& known_reservations(store::Reader& reader);
// A full ID from a full ID or a short name. Throws UsageError if it is unknown or ambiguous.
std::string resolve_reservation(store::Reader& reader, std::string_view name);

}  // namespace slotwise::analysis
