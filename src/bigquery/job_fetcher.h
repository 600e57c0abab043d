#pragma once

#include <string>

#include "bigquery/client.h"
#include "bigquery/decoder.h"

namespace slotwise::bigquery {

// Enough of a job to find what ran beside it and before it. Empty text is unknown.
struct JobInContext {
  store::JobRef ref;
  std::string_view parent_job_id;
  std::string_view query_hash;
  Second created = 0;
  Window lifetime;
  bool finished = false;
};

// Copies single jobs of summarized hours into the store, where they add to no total. Each query has
// the byte cap and counts against the month's budget. Both methods throw Error.
class JobFetcher {
 public:
  JobFetcher(store::Store& store, const Settings& settings, const Request& request);

  // Searches the summarized hours, newest first. The location and the project may be empty.
  // Returns whether it stored a job.
  bool find(const store::JobRef& job);

  // Its script or statements, the jobs that held slots while it lived, and earlier runs of its
  // query. Returns false if there was nothing to do: a finished job's are fetched once.
  bool add_neighbours(const JobInContext& job);

 private:
  WindowSet summarized(const std::string& location) const;
  Second read_until(const std::string& location) const;
  bool find_in(const std::string& location, const store::JobRef& job);
  void run(const std::function<Query()>& make, const std::function<void(Finished)>& take);
  void copy(const std::string& location, const JobFilter& filter);
  void write(const std::function<void(store::Writer&)>& change);

  store::Store& store_;
  const Settings& settings_;
  const Request& request_;
  Client client_;
  Decoder decoder_;
};

}  // namespace slotwise::bigquery
