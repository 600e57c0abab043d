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
};

// Copies single jobs of summarized hours into the store, where they add to no total. Each query has
// the byte cap and counts against the month's budget, and none is run twice unless a sync has
// brought news: an open page asks again after every write. The methods throw Error.
class JobFetcher {
 public:
  JobFetcher(store::Store& store, const Settings& settings, const Request& request);

  // Searches the summarized hours, newest first. The location and the project may be empty.
  // Returns whether it stored a job.
  bool find(const store::JobRef& job);

  // Its script or statements, the jobs that held slots while it lived, and earlier runs of its
  // query. Returns false if there was nothing to do.
  bool add_neighbours(const JobInContext& job);

  // The jobs that held slots within a period. Returns likewise.
  bool add_holders(const std::string& location, Window period);

 private:
  // A property that tells what has been fetched, and up to when.
  struct Mark {
    std::string name;
    Second until = 0;
  };

  WindowSet summarized(const std::string& location) const;
  Window read(const std::string& location) const;
  bool find_in(const std::string& location, const store::JobRef& job);
  void run(const std::function<Query()>& make, const std::function<void(Finished)>& take);
  JobFilter holders(const std::string& location, Window period) const;
  std::optional<Second> fetched_until(const std::string& name) const;
  void copy(const std::string& location, const JobFilter& filter,
            const std::optional<Mark>& mark = {});
  bool copy_once(const std::string& location, const JobFilter& filter, const Mark& mark);
  void write(const std::function<void(store::Writer&)>& change);

  store::Store& store_;
  const Settings& settings_;
  const Request& request_;
  Client client_;
  Decoder decoder_;
};

}  // namespace slotwise::bigquery
