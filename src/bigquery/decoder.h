#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/table.h"
#include "bigquery/reply.h"
#include "bigquery/settings.h"
#include "model/views.h"
#include "store/summary_writer.h"

namespace slotwise::bigquery {

// A row of jobs_query().
struct PackedJob {
  Job job;
  std::string_view ran_in;  // the reservation of `seconds`
  std::vector<JobSecond> seconds;
};

void add_to(store::Writer& writer, const PackedJob& packed);

// Turns the rows of queries.h into what the store takes. For one thread.
class Decoder {
 public:
  explicit Decoder(const Settings& settings);  // throws Error for an unusable hash key

  const PackedJob& job(Cells cells, std::string_view location);  // valid until the next call
  Row capacity_row(const View& view, Cells cells);
  // Rows of summary_query(): one that holds a job, and one that holds a sum, demand or waits.
  void add_notable_job(Cells cells, std::string_view location, store::Writer& writer);
  void add_summary(Cells cells, store::SummaryWriter& summary);

 private:
  // The same users, reservations and labels come again and again.
  using Memo = std::map<std::string, std::string, std::less<>>;

  std::string_view text(const Field& field, std::string_view cell);
  std::string_view summary_key(Cells cells, std::string_view name);

  std::vector<const Field*> job_fields_;
  std::string hash_key_;
  Memo users_;
  Memo reservations_;
  Memo labels_;
  PackedJob packed_;
};

// The names in the value of a project option, joined by commas: ["a", "b"] gives a,b.
std::string option_value(std::string_view text);

}  // namespace slotwise::bigquery
